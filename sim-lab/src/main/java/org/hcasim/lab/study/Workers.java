package org.hcasim.lab.study;

import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Uninterruptibles;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Function;
import org.hcasim.core.BadInputException;

/** Runs independent simulations on {@code jobs} threads. */
public record Workers(int jobs) {
  private static final int MAX_JOBS = 4096;
  private static final int MAX_RUNS = 10_000;
  private static final int BATCH = 256;

  public Workers {
    if (jobs < 1 || jobs > MAX_JOBS) {
      throw new BadInputException("--jobs must be from 1 to " + MAX_JOBS + ", not " + jobs);
    }
  }

  /** Checks the {@code --max-runs} of a search. */
  public static void checkMaxRuns(int maxRuns) {
    if (maxRuns < 2 || maxRuns > MAX_RUNS) {
      throw new BadInputException("--max-runs must be from 2 to " + MAX_RUNS + ", not " + maxRuns);
    }
  }

  public static Workers onAllCores() {
    return new Workers(Runtime.getRuntime().availableProcessors());
  }

  /** As {@link #map}, for an action that has no result. */
  public <T> void forEach(List<T> inputs, Consumer<T> action) {
    map(
        inputs,
        input -> {
          action.accept(input);
          return input;
        });
  }

  /** As {@link #map}, but only one batch of results is in memory at a time. */
  public <T, R> Iterable<R> mapLazily(List<T> inputs, Function<T, R> function) {
    return Iterables.concat(
        Iterables.transform(Lists.partition(inputs, BATCH), batch -> map(batch, function)));
  }

  /**
   * The results, in the order of the inputs. If a call throws, the calls that have not started are
   * dropped, and the exception is thrown here once those that have started are done.
   */
  public <T, R> List<R> map(List<T> inputs, Function<T, R> function) {
    ExecutorService pool = Executors.newFixedThreadPool(jobs);
    List<Future<R>> futures = new ArrayList<>();
    try {
      inputs.forEach(input -> futures.add(pool.submit(() -> function.apply(input))));
      return futures.stream().map(Workers::resultOf).toList();
    } finally {
      // An interrupt would close a file that a running call is writing.
      futures.forEach(future -> future.cancel(/* mayInterruptIfRunning= */ false));
      pool.shutdown();
      Uninterruptibles.awaitTerminationUninterruptibly(pool);
    }
  }

  private static <R> R resultOf(Future<R> future) {
    try {
      return Objects.requireNonNull(Uninterruptibles.getUninterruptibly(future));
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(Objects.requireNonNull(e.getCause()));
      throw new IllegalStateException(e);
    }
  }
}
