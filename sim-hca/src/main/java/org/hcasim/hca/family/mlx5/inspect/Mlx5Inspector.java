package org.hcasim.hca.family.mlx5.inspect;

import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Ints;
import java.util.Set;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.Params;
import org.hcasim.hca.driver.Family;
import org.hcasim.hca.family.mlx5.Mlx5Family;
import org.hcasim.hca.family.mlx5.driver.Mlx5Options;
import org.hcasim.hca.family.mlx5.driver.RingPlacement;
import org.hcasim.hca.family.mlx5.layout.BufferPages;
import org.hcasim.hca.family.mlx5.layout.Control;
import org.hcasim.hca.inspect.Annotator;
import org.hcasim.hca.inspect.Bench;
import org.hcasim.hca.inspect.Inspector;
import org.hcasim.hca.inspect.QueueBuffer;
import org.hcasim.hca.inspect.QueueKind;
import org.hcasim.hca.inspect.RingLocation;
import org.hcasim.hca.inspect.script.ScriptKeys;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.SendRequest;
import org.hcasim.hca.verbs.SgList;
import org.jspecify.annotations.Nullable;

/** Supports {@code inspect} for mlx5. */
public final class Mlx5Inspector implements Inspector<Mlx5Options> {
  @Override
  public Family<Mlx5Options> family() {
    return new Mlx5Family();
  }

  @Override
  public Annotator annotator() {
    return new Mlx5Annotator();
  }

  @Override
  public Set<String> keys(Part part) {
    return switch (part) {
      case SCRIPT -> Set.of("env");
      case REQUEST -> Set.of("reg_mr", "sig_mr");
      case STEP, ADDRESS -> Set.of();
    };
  }

  @Override
  public Mlx5Options options(Input device, Input script) {
    Input env = script.get("env");
    return Params.bind(
        Mlx5Options.class,
        env == null ? device : device.overlaidWith(ScriptEnvironment.toOptions(env)));
  }

  @Override
  public RingLocation ring(Bench<Mlx5Options> bench, QueueKind queue) {
    RingPlacement place = placement(bench, queue);
    String name = queue == QueueKind.SEND || queue == QueueKind.RECV ? "qp" : queue.ringName();
    BufferPages pages =
        BufferPages.onHost(place.bufferAddress(), place.bufferBytes(), bench.setup().pageBytes());
    ImmutableMap.Builder<String, Long> details = ImmutableMap.builder();
    if (queue == QueueKind.SEND && place.entries() > 0) {
      details.put("reserved_wqe_bytes", (long) place.requestBytes());
    }
    if (place.entries() > 0) {
      details.put("buffer_page_shift", (long) pages.pageShift()).put("buffer_pages", pages.pages());
    }
    return new RingLocation(
        place.entries(),
        place.strideBytes(),
        place.offset(),
        QueueBuffer.contiguous(name, place.bufferAddress(), place.bufferBytes()),
        details.buildOrThrow());
  }

  @Override
  public long wqeOffset(Bench<Mlx5Options> bench, QueueKind queue, long position) {
    RingPlacement place = placement(bench, queue);
    return (position & Control.COUNTER_MASK) % place.entries() * place.strideBytes();
  }

  @Override
  public byte @Nullable [] doorbellRecord(Bench<Mlx5Options> bench, QueueKind queue, int posted) {
    return posted == 0
        ? null
        : Ints.toByteArray(bench.memory().readInt(placement(bench, queue).countAddress()));
  }

  @Override
  public void completeRequest(Bench<Mlx5Options> bench, SendRequest request, Input wr) {
    if (request.opcode == Opcode.REG_MR || wr.get("reg_mr") != null) {
      request.keyOperation =
          ScriptKeys.fastRegister(wr.require("reg_mr"), takeSges(request), bench.driver());
    }
    if (request.opcode == Opcode.REG_SIG_MR || wr.get("sig_mr") != null) {
      request.keyOperation =
          ScriptSignatures.read(wr.require("sig_mr"), takeSges(request), bench.driver());
    }
  }

  /**
   * Moves the SGEs out of the request: they list the ranges to register, and do not count against
   * {@code max_send_sge}.
   */
  private static SgList takeSges(SendRequest request) {
    SgList pieces = new SgList();
    for (int i = 0; i < request.sges.size(); i++) {
      pieces.add(request.sges.address(i), request.sges.lengthBytes(i), request.sges.lkey(i));
    }
    request.sges.clear();
    return pieces;
  }

  private static RingPlacement placement(Bench<Mlx5Options> bench, QueueKind queue) {
    return switch (queue) {
      case SEND -> RingPlacement.ofSends(bench.qp());
      case RECV -> RingPlacement.ofReceives(bench.qp());
      case SRQ -> RingPlacement.of(bench.srq());
      case CQ -> RingPlacement.of(bench.cq());
    };
  }
}
