# Writes `rows` entries of March 2026 in time order: 2,000 people, and 500 results of which a few are read most.
# With form=postgres they are a server's log, in which no two statements are alike.
BEGIN {
    srand(1)
    if (form == "csv") print "result,user,time"
    for (row = 0; row < rows; row++) {
        second = int(row / rows * 30 * 86400)
        time = sprintf("2026-03-%02d %02d:%02d:%02d", 2 + second / 86400, second / 3600 % 24, second / 60 % 60, second % 60)
        result = int(500 * rand() * rand())
        user = int(2000 * rand())
        if (form == "csv") {
            printf "ads.report_%d,user%d,%s\n", result, user, time
        } else {
            printf "%s.%03d UTC [%d] user%d@dw LOG:  duration: 0.%03d ms  statement: ", time, row % 1000, 1000 + user, user, result
            printf "SELECT r.day, p.country, sum(r.amount) AS total\n\tFROM ads.report_%d r JOIN dim.player p USING (player)\n", result
            printf "\tWHERE r.day >= '2026-03-01' AND r.player > %d GROUP BY 1, 2 ORDER BY 3 DESC LIMIT 100\n", row
        }
    }
}
