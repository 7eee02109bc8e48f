package org.hcasim.exec.ibverbs;

import org.hcasim.exec.call.Call;
import org.hcasim.exec.call.Calls;
import org.hcasim.exec.call.PerProcess;
import org.hcasim.hca.verbs.RefusedException;

/** Defines calls whose handlers get the state of the calling process. */
record VerbsCalls(Calls calls, PerProcess<VerbsProcess> processes) {
  @FunctionalInterface
  interface VerbsHandler {
    /** See {@link Calls.Handler}. */
    long handle(Call call, VerbsProcess process);
  }

  void define(String name, VerbsHandler handler) {
    calls.define(name, call -> handler.handle(call, processes.of(call)));
  }

  /** For a call whose errno tells the user little: the reason of its first refusal is a notice. */
  void defineExplained(String name, VerbsHandler handler) {
    define(
        name,
        (call, process) -> {
          try {
            return handler.handle(call, process);
          } catch (RefusedException refusal) {
            process.explain(name, refusal);
            throw refusal;
          }
        });
  }
}
