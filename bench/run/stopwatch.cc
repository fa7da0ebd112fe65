#include "bench/run/stopwatch.h"

#include <vector>

#include <benchmark/benchmark.h>

namespace {

/* Keeps the one run's figures, and prints nothing. */
struct Keeper : benchmark::BenchmarkReporter {
    stopwatch_reading reading{};

    bool ReportContext(const Context & /*context*/) override {
        return true;
    }

    void ReportRuns(const std::vector<Run> &runs) override {
        for (const Run &run : runs) {
            reading = {run.iterations, run.GetAdjustedRealTime(), run.GetAdjustedCPUTime()};
        }
    }
};

stopwatch_reading measure(stopwatch_body *body, void *context, int64_t repeats, double seconds) {
    auto loop = [body, context](benchmark::State &state) {
        while (state.KeepRunning()) {
            body(context);
        }
    };
#ifdef __clang_analyzer__ /* which cannot see that the library owns what it registers */
    benchmark::internal::Benchmark *timed = benchmark::internal::RegisterBenchmarkInternal(nullptr);
    (void)loop;
#else
    auto *timed = benchmark::RegisterBenchmark("timed", loop);
#endif
    timed->UseRealTime()->MeasureProcessCPUTime()->Unit(benchmark::kNanosecond)->Repetitions(1);
    if (repeats > 0) {
        timed->Iterations(repeats);
    } else {
        timed->MinTime(seconds);
    }
    Keeper keeper;
    benchmark::RunSpecifiedBenchmarks(&keeper, std::string("."));
    benchmark::ClearRegisteredBenchmarks();
    return keeper.reading;
}

} // namespace

stopwatch_reading stopwatch_repeat(stopwatch_body *body, void *context, int64_t repeats) {
    return measure(body, context, repeats, 0);
}

stopwatch_reading stopwatch_fill(stopwatch_body *body, void *context, double seconds) {
    return measure(body, context, 0, seconds);
}
