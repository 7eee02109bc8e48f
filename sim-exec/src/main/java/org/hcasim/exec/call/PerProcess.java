package org.hcasim.exec.call;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** A library's state for each process that has called it and has not ended. */
public final class PerProcess<T> {
  private final Function<ProgramProcess, T> start;
  private final Consumer<T> end;
  private final Map<ProgramProcess, T> living = new HashMap<>();

  /** {@code start} runs at a process's first call, and {@code end} when it has ended. */
  public PerProcess(Function<ProgramProcess, T> start, Consumer<T> end) {
    this.start = start;
    this.end = end;
  }

  public T of(Call call) {
    T known = living.get(call.process());
    return known != null ? known : add(call.process());
  }

  private T add(ProgramProcess process) {
    T state = start.apply(process);
    living.put(process, state);
    process.onExit(
        () -> {
          living.remove(process);
          end.accept(state);
        });
    return state;
  }
}
