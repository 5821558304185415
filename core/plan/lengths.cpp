#include "core/plan/lengths.h"

#include <algorithm>
#include <cmath>

namespace nightjar::plan {
namespace {

/// The length follows the newest runs, so that a job which has grown is believed after four nights.
constexpr std::size_t kRunsForLength = 7;
constexpr double kSpreadOfGuess = 0.7;
constexpr double kSpreadOfEstimate = 0.25;
/// Turns a median absolute deviation into a normal distribution's standard deviation.
constexpr double kDeviationsPerMedian = 1.4826;

double medianOf(std::vector<double> numbers) {
    std::ranges::sort(numbers);
    return (numbers[(numbers.size() - 1) / 2] + numbers[numbers.size() / 2]) / 2;
}

void learnFromRuns(TaskSpec& task, std::span<const Duration> past) {
    std::vector<double> logarithms;
    for (const Duration length : past) logarithms.push_back(std::log(std::max<double>(1, length.count())));
    std::vector<double> newest(logarithms.begin(), logarithms.begin() + std::min(past.size(), kRunsForLength));
    task.length = Duration(std::llround(std::exp(medianOf(std::move(newest)))));
    task.source = LengthSource::History;

    const double middle = medianOf(logarithms);
    for (double& logarithm : logarithms) logarithm = std::abs(logarithm - middle);
    const double seen = kDeviationsPerMedian * medianOf(std::move(logarithms));
    // A few runs say little about the spread, so an estimate's spread counts as one more of them.
    const auto runs = static_cast<double>(past.size());
    task.spread = ((runs - 1) * seen + kSpreadOfEstimate) / runs;
}

}  // namespace

void learnLengths(Workload& workload, std::span<const std::vector<Duration>> pasts) {
    std::vector<double> known;
    for (std::size_t index = 0; index < workload.tasks.size(); ++index) {
        TaskSpec& task = workload.tasks[index];
        task.spread = task.source == LengthSource::Estimate ? kSpreadOfEstimate : kSpreadOfGuess;
        if (!pasts[index].empty()) learnFromRuns(task, pasts[index]);
        if (task.source != LengthSource::Guess) known.push_back(static_cast<double>(task.length.count()));
    }
    const Duration typical = known.empty() ? kDefaultLength : Duration(std::llround(medianOf(std::move(known))));
    for (TaskSpec& task : workload.tasks) {
        if (task.source == LengthSource::Guess) task.length = typical;
    }
}

}  // namespace nightjar::plan
