package org.hcasim.exec.ibverbs;

import org.hcasim.core.Time;
import org.hcasim.exec.call.Calls;
import org.hcasim.exec.call.Library;
import org.hcasim.exec.call.PerProcess;
import org.hcasim.exec.call.ProgramHost;

/** libibverbs for the programs of one run. */
public final class IbverbsLibrary implements Library {
  /**
   * The time of a call that goes to the kernel and the firmware. It is an estimate at the low end.
   * It passes before the call takes effect, so that a QP has sent its last ACK before it is gone.
   */
  static final long COMMAND_PS = 10 * Time.US;

  /**
   * Handles are unique in the run, so that a child of a fork cannot take its parent's for its own.
   */
  private int lastHandle;

  private final PerProcess<VerbsProcess> processes =
      new PerProcess<>(
          program -> new VerbsProcess(program, () -> ++lastHandle), VerbsProcess::ended);

  @Override
  public void define(Calls calls) {
    calls.define(
        "enter_kernel",
        call -> {
          call.pause(COMMAND_PS);
          return 0;
        });
    VerbsCalls verbs = new VerbsCalls(calls, processes);
    verbs.define("ibv_destroy", (call, process) -> process.destroy(call.get32()));
    DeviceCalls.define(verbs);
    MemoryCalls.define(verbs);
    CqCalls.define(verbs);
    SrqCalls.define(verbs);
    QpCalls.define(verbs);
    new XrcCalls().define(verbs);
    new PollCalls().define(verbs);
    new PostCalls().define(verbs);
  }

  @Override
  public void prepare(ProgramHost host) {
    VerbsDevice.of(host.host()).forEach(device -> SysfsFiles.publish(host, device));
  }
}
