package org.hcasim.exec.ibverbs;

import java.util.Arrays;
import java.util.function.Supplier;
import org.hcasim.exec.call.BadCallException;
import org.hcasim.exec.call.Call;
import org.hcasim.exec.call.Errnos;
import org.hcasim.hca.verbs.KeyOperation;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.QueuePair;
import org.hcasim.hca.verbs.ReceiveRequest;
import org.hcasim.hca.verbs.SendFlags;
import org.hcasim.hca.verbs.SendRequest;
import org.hcasim.hca.verbs.SgList;

/** The calls of post.c. Each replies with the number of requests that the driver accepted. */
final class PostCalls {
  private SendRequest[] sends = new SendRequest[0];
  private ReceiveRequest[] receives = new ReceiveRequest[0];

  void define(VerbsCalls calls) {
    calls.define("ibv_post_send", this::postSends);
    calls.define("ibv_post_recv", this::postReceives);
  }

  private long postSends(Call call, VerbsProcess process) {
    VerbsObject.Pair pair = process.get(call.get32(), VerbsObject.Pair.class);
    QueuePair qp = pair.qp();
    int roomNeeded = call.get32();
    if (roomNeeded > 0 && roomNeeded > qp.sendRoom()) {
      return -Errnos.ENOMEM;
    }
    int count = 0;
    try {
      for (; call.get32() != 0; count++) {
        readSend(call, process, pair, send(count));
      }
      int accepted = count == 0 ? 0 : qp.postSend(sends, count);
      call.put32(accepted);
      return accepted == count ? 0 : -Errnos.of(qp.refusal());
    } finally {
      process.memory().unstage();
    }
  }

  private static void readSend(
      Call call, VerbsProcess process, VerbsObject.Pair pair, SendRequest into) {
    into.wrId = call.get64();
    into.opcode = Codes.opcode(call.get32());
    into.flags = call.get32();
    into.immediate = call.get32();
    into.invalidateKey = call.get32();
    into.remoteSrqn = call.get32();
    if (pair.qp().type().isDatagram()) {
      VerbsObject.Address address = process.get(call.get32(), VerbsObject.Address.class);
      if (!address.device().listed.adapter().equals(pair.device().listed.adapter())) {
        throw new BadCallException("the address handle is of another adapter");
      }
      into.addressHandle = address.handle();
      into.remoteQpn = call.get32() & 0xff_ffff;
      into.remoteQkey = call.get32();
    } else {
      into.addressHandle = null;
      into.remoteAddress = call.get64();
      into.rkey = call.get32();
      if (into.opcode.isAtomic()) {
        into.compareAdd = call.get64();
        into.swap = call.get64();
      }
    }
    into.keyOperation = into.opcode == Opcode.BIND_MW ? readBind(call) : null;
    if (!into.opcode.isSend() && !into.opcode.isWrite()) {
      into.flags &= ~SendFlags.INLINE;
    }
    if (into.has(SendFlags.INLINE)) {
      readInlineData(call, process.memory(), into.sges.clear());
    } else {
      readSges(call, into.sges.clear());
    }
  }

  private static KeyOperation readBind(Call call) {
    return new KeyOperation.Bind(
        Codes.windowKind(call.get32()),
        call.get32(),
        call.get32(),
        call.get32(),
        call.get64(),
        call.get64(),
        call.get32());
  }

  private static void readInlineData(Call call, ProgramMemory memory, SgList into) {
    for (int left = call.get32(); left > 0; left--) {
      int lengthBytes = call.get32();
      into.add(memory.stage(call, lengthBytes), lengthBytes, 0);
    }
  }

  private static void readSges(Call call, SgList into) {
    for (int left = call.get32(); left > 0; left--) {
      into.add(call.get64(), Integer.toUnsignedLong(call.get32()), call.get32());
    }
  }

  private long postReceives(Call call, VerbsProcess process) {
    int handle = call.get32();
    int count = 0;
    for (; call.get32() != 0; count++) {
      ReceiveRequest request = receive(count);
      request.wrId = call.get64();
      readSges(call, request.sges.clear());
    }
    if (process.get(handle, VerbsObject.class) instanceof VerbsObject.Srq srq) {
      int accepted = srq.queue().postReceive(receives, count);
      call.put32(accepted);
      return accepted == count ? 0 : -Errnos.of(srq.queue().refusal());
    }
    QueuePair qp = process.get(handle, VerbsObject.Pair.class).qp();
    int accepted = qp.postReceive(receives, count);
    call.put32(accepted);
    return accepted == count ? 0 : -Errnos.of(qp.refusal());
  }

  private SendRequest send(int index) {
    if (index == sends.length) {
      sends = grown(sends, SendRequest::new);
    }
    return sends[index];
  }

  private ReceiveRequest receive(int index) {
    if (index == receives.length) {
      receives = grown(receives, ReceiveRequest::new);
    }
    return receives[index];
  }

  private static <T> T[] grown(T[] requests, Supplier<T> newRequest) {
    T[] more = Arrays.copyOf(requests, 2 * requests.length + 1);
    for (int i = requests.length; i < more.length; i++) {
      more[i] = newRequest.get();
    }
    return more;
  }
}
