#include "core/project/project_loader.h"

#include <QCoreApplication>

#include <fmt/format.h>

#include <chrono>
#include <fstream>

using namespace nightjar;

/// Times the loads of an open project against its first: `bench_graph FOLDER SCRIPT`, which appends to SCRIPT.
int main(int argumentCount, char** arguments) {
    const QCoreApplication application(argumentCount, arguments);
    if (argumentCount != 3) return 2;
    project::ProjectLoader loader(arguments[1]);
    RevisionPtr revision;
    const auto secondsToLoad = [&] {
        const auto start = std::chrono::steady_clock::now();
        revision = loader.load().value();
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    };
    const double first = secondsToLoad();
    double unchanged = first, edited = first;
    for (int round = 0; round < 5; ++round) {
        // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): loading replaces it.
        const RevisionPtr before = revision;
        unchanged = std::min(unchanged, secondsToLoad());
        if (revision != before) return 1;
        std::ofstream(arguments[2], std::ios::app) << "-- edited\n";
        edited = std::min(edited, secondsToLoad());
        if (revision == before) return 1;
    }
    fmt::print("first load of {} jobs: {:.3f} s\n", revision->graph.size(), first);
    fmt::print("reload, nothing changed: {:.3f} s, {:.2f} of the first load\n", unchanged, unchanged / first);
    fmt::print("reload, one script saved: {:.3f} s, {:.2f} of the first load\n", edited, edited / first);
}
