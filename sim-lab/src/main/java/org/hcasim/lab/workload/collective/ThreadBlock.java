package org.hcasim.lab.workload.collective;

import java.util.List;
import org.hcasim.core.Scheduler;
import org.hcasim.core.Time;
import org.hcasim.lab.workload.collective.nccl.Chunking;
import org.hcasim.lab.workload.collective.nccl.Wiring;
import org.hcasim.lab.workload.spec.CollectiveSpec.WireProtocol;

/**
 * GPU threads that work on one slice at a time. They wait for a message on every input and for room
 * on every output, and then copy or reduce it.
 */
final class ThreadBlock {
  final Wiring.Block wired;
  long busyPs;
  long slicesDone;
  boolean isCopying;

  private final Chunking chunking;
  private final Scheduler scheduler;
  private final List<Pipe> inputs;
  private final List<Pipe> outputs;

  /**
   * Outputs whose reader starts on a message while it is being written, as LL's flags allow over
   * NVLink.
   */
  private final List<Pipe> streamed;

  private final Runnable onEnded;

  /**
   * In a ring a block sends one chunk before it receives any, and receives one after its last send.
   */
  private final int lead;

  private int phase;
  private long slice;
  private boolean idle;

  ThreadBlock(
      Chunking chunking,
      Wiring.Block wired,
      Scheduler scheduler,
      List<Pipe> pipes,
      Runnable onEnded) {
    this.chunking = chunking;
    this.wired = wired;
    this.scheduler = scheduler;
    this.inputs = wired.inputs().stream().map(pipes::get).toList();
    this.outputs = wired.outputs().stream().map(pipes::get).toList();
    this.streamed =
        outputs.stream()
            .filter(
                pipe -> pipe instanceof NvlinkPipe && chunking.protocol() != WireProtocol.SIMPLE)
            .toList();
    this.onEnded = onEnded;
    this.lead = chunking.circulates() ? 1 : 0;
    inputs.forEach(pipe -> pipe.reader = this::advance);
    outputs.forEach(pipe -> pipe.writer = this::advance);
  }

  void launch() {
    phase = 0;
    resume();
  }

  private void resume() {
    idle = phase < chunking.phases().size();
    if (idle) {
      advance();
    } else {
      onEnded.run();
    }
  }

  private void advance() {
    if (!idle) {
      return;
    }
    Chunking.Phase current = chunking.phases().get(phase);
    if (read(current).stream().allMatch(Pipe::hasMessage)
        && written(current).stream().allMatch(Pipe::hasRoom)) {
      idle = false;
      isCopying = true;
      long durationPs =
          chunking.stepPs()
              + Time.round(Time.S / wired.bytesPerSecond() * chunking.sliceBytes(current));
      busyPs += durationPs;
      if (!streamed.isEmpty() && !written(current).isEmpty()) {
        scheduler.schedule(unused -> begun(), 0, scheduler.nowPs() + chunking.stepPs());
      }
      scheduler.schedule(unused -> copied(), 0, scheduler.nowPs() + durationPs);
    }
  }

  private void begun() {
    streamed.forEach(pipe -> pipe.write(chunking.messageBytes(chunking.phases().get(phase))));
  }

  private void copied() {
    isCopying = false;
    Chunking.Phase current = chunking.phases().get(phase);
    written(current).stream()
        .filter(pipe -> !streamed.contains(pipe))
        .forEach(pipe -> pipe.write(chunking.messageBytes(current)));
    read(current).forEach(Pipe::consume);
    slicesDone += slice < current.chunks() * chunking.slices(current) ? 1 : 0;
    if (++slice == (current.chunks() + lead) * chunking.slices(current)) {
      phase++;
      slice = 0;
    }
    resume();
  }

  private List<Pipe> read(Chunking.Phase current) {
    return slice >= (long) lead * chunking.slices(current) ? inputs : List.of();
  }

  private List<Pipe> written(Chunking.Phase current) {
    return slice < current.chunks() * chunking.slices(current) ? outputs : List.of();
  }
}
