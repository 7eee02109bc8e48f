package org.hcasim.exec.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.nio.BufferOverflowException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import org.hcasim.exec.call.BadCallException;
import org.hcasim.exec.call.Call;
import org.hcasim.exec.call.Calls;
import org.hcasim.exec.call.Errnos;
import org.hcasim.exec.call.ProgramProcess;
import org.hcasim.exec.channel.Channel;
import org.hcasim.hca.verbs.Cpu;
import org.hcasim.hca.verbs.RefusedException;
import org.jspecify.annotations.Nullable;

/** The one call of a run that is being carried out. */
final class CurrentCall implements Call {
  private final ByteBuffer reply = Channel.newReplyBuffer();
  private ByteBuffer arguments = reply;
  private @Nullable RealThread thread;
  private @Nullable Cpu cpu;
  private @Nullable Object vainSource;

  /** Runs the handler of the call that this thread has made, and returns its result. */
  long carryOut(RealThread caller, Cpu callersCpu) {
    thread = caller;
    cpu = callersCpu;
    vainSource = null;
    reply.clear();
    Calls calls = caller.process.program.turns.calls;
    int number = caller.channel.number();
    long startPs = callersCpu.nowPs();
    try {
      arguments = caller.channel.arguments();
      long result = calls.handler(number).handle(this);
      caller.channel.setReply(reply);
      if (vainSource != null) {
        holdBack(caller, vainSource, callersCpu.nowPs());
        caller.lastVainCall = number;
      } else if (callersCpu.nowPs() > startPs) {
        caller.worked(number == caller.lastVainCall, startPs, callersCpu.nowPs());
      }
      return result;
    } catch (RefusedException refusal) {
      return -Errnos.of(refusal.errno());
    } catch (BadCallException | BufferUnderflowException | BufferOverflowException bad) {
      String problem = bad instanceof BadCallException ? bad.getMessage() : "it has a wrong length";
      caller.process.notice("got EINVAL from " + calls.nameOf(number) + ": " + problem + ".");
      return -Errnos.EINVAL;
    }
  }

  private static void holdBack(RealThread caller, Object source, long nowPs) {
    long holdPs = caller.vainLoop.holdAfterLookPs(source, nowPs);
    if (holdPs > 0) {
      String activity =
          source instanceof WaitCalls.SystemCall call
              ? call.polling()
              : "polls a completion queue that stays empty";
      int endedBy = CallWait.RESUMED | CallWait.MEMORY | CallWait.IO | CallWait.SIGNAL;
      caller.await(new CallWait(activity, endedBy, nowPs + holdPs));
    }
  }

  RealThread thread() {
    return requireNonNull(thread);
  }

  @Override
  public int get32() {
    return arguments.getInt();
  }

  @Override
  public long get64() {
    return arguments.getLong();
  }

  @Override
  public void getBytes(byte[] into, int offset, int lengthBytes) {
    arguments.get(into, offset, lengthBytes);
  }

  @Override
  public String getText() {
    int length = arguments.getInt();
    if (length < 0 || length > arguments.remaining()) {
      throw new BadCallException("a text is longer than the call");
    }
    byte[] bytes = new byte[length];
    arguments.get(bytes);
    return new String(bytes, UTF_8);
  }

  @Override
  public Call put32(int value) {
    reply.putInt(value);
    return this;
  }

  @Override
  public Call put64(long value) {
    reply.putLong(value);
    return this;
  }

  @Override
  public Call putBytes(byte[] from, int offset, int lengthBytes) {
    reply.put(from, offset, lengthBytes);
    return this;
  }

  @Override
  public Call putText(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return put32(bytes.length).putBytes(bytes, 0, bytes.length);
  }

  @Override
  public ProgramProcess process() {
    return thread().process;
  }

  @Override
  public Cpu cpu() {
    return requireNonNull(cpu);
  }

  @Override
  public void pause(long durationPs) {
    thread().vainLoop.end();
    thread()
        .await(new CallWait("creates, changes or destroys queues", 0, cpu().nowPs() + durationPs));
  }

  @Override
  public void foundNothing(Object source) {
    vainSource = source;
  }
}
