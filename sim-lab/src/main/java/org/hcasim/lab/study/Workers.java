package org.hcasim.lab.study;

import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Uninterruptibles;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.hcasim.core.BadInputException;

/** Spreads independent runs over threads, holding only as many at once as there are threads. */
public record Workers(int jobs) {
  private static final int MAX_JOBS = 4096;
  private static final int BATCH = 256;

  public Workers {
    if (jobs < 1 || jobs > MAX_JOBS) {
      throw new BadInputException("--jobs must be from 1 to " + MAX_JOBS + ", not " + jobs);
    }
  }

  public static Workers onAllCores() {
    return new Workers(Runtime.getRuntime().availableProcessors());
  }

  /**
   * Calls the action for 0 to {@code count - 1}. The first exception ends the work, and is thrown.
   */
  public void forEach(int count, IntConsumer action) {
    AtomicInteger next = new AtomicInteger();
    AtomicReference<Throwable> failure = new AtomicReference<>();
    Runnable work =
        () -> {
          for (int i; failure.get() == null && (i = next.getAndIncrement()) < count; ) {
            action.accept(i);
          }
        };
    List<Thread> threads = new ArrayList<>();
    for (int t = 0; t < Math.min(jobs, count); t++) {
      Thread thread = new Thread(work, "hcasim-worker-" + t);
      thread.setUncaughtExceptionHandler((dead, thrown) -> failure.compareAndSet(null, thrown));
      thread.start();
      threads.add(thread);
    }
    threads.forEach(Uninterruptibles::joinUninterruptibly);
    Throwable thrown = failure.get();
    if (thrown != null) {
      Throwables.throwIfUnchecked(thrown);
      throw new IllegalStateException(thrown);
    }
  }

  /** As {@link #map}, a batch at a time as the results are taken, so that memory stays flat. */
  public <T, R> Iterable<R> mapLazily(List<T> inputs, Function<T, R> function) {
    return Iterables.concat(
        Iterables.transform(Lists.partition(inputs, BATCH), batch -> map(batch, function)));
  }

  /** The results, in the order of the inputs. */
  public <T, R> List<R> map(List<T> inputs, Function<T, R> function) {
    AtomicReferenceArray<R> results = new AtomicReferenceArray<>(inputs.size());
    forEach(inputs.size(), i -> results.set(i, function.apply(inputs.get(i))));
    return IntStream.range(0, inputs.size()).mapToObj(results::get).toList();
  }
}
