package org.hcasim.hca.family.bnxtre.inspect;

import com.google.common.collect.ImmutableMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.hcasim.core.param.Input;
import org.hcasim.fabric.spec.Layer;
import org.hcasim.hca.driver.Driver;
import org.hcasim.hca.driver.Family;
import org.hcasim.hca.driver.Platform;
import org.hcasim.hca.family.bnxtre.BnxtFamily;
import org.hcasim.hca.family.bnxtre.device.BnxtReceiveReader;
import org.hcasim.hca.family.bnxtre.device.BnxtSendReader;
import org.hcasim.hca.family.bnxtre.driver.BnxtCq;
import org.hcasim.hca.family.bnxtre.driver.BnxtQp;
import org.hcasim.hca.family.bnxtre.driver.BnxtReceiveRing;
import org.hcasim.hca.family.bnxtre.driver.BnxtSrq;
import org.hcasim.hca.family.bnxtre.driver.HardwareQueue;
import org.hcasim.hca.family.bnxtre.layout.BnxtCqe;
import org.hcasim.hca.family.bnxtre.layout.BnxtDoorbell;
import org.hcasim.hca.family.bnxtre.layout.BnxtOptions;
import org.hcasim.hca.family.bnxtre.layout.BnxtWqe;
import org.hcasim.hca.family.bnxtre.layout.SendRingLayout;
import org.hcasim.hca.inspect.Annotator;
import org.hcasim.hca.inspect.Bench;
import org.hcasim.hca.inspect.BenchDevice;
import org.hcasim.hca.inspect.BenchSetup;
import org.hcasim.hca.inspect.Inspector;
import org.hcasim.hca.inspect.MmioStore;
import org.hcasim.hca.inspect.QueueBuffer;
import org.hcasim.hca.inspect.QueueKind;
import org.hcasim.hca.inspect.RingLocation;
import org.hcasim.hca.inspect.script.ScriptKeys;
import org.hcasim.hca.inspect.script.ScriptValues;
import org.hcasim.hca.verbs.AddressAttributes;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.SendRequest;
import org.jspecify.annotations.Nullable;

/**
 * Supports {@code inspect} for bnxt_re. A script may choose the number of the push page, and the id
 * of an address handle.
 */
public final class BnxtInspector implements Inspector<BnxtOptions> {
  private static final String PUSH_PAGE = "wc_dpi";
  private static final String ADDRESS_ID = "avid";
  private static final String REGISTRATION = "reg_mr";
  private static final int DOORBELL_PAGE = BnxtDoorbell.MAX_PUSH_PAGE + 1;

  @Override
  public Family<BnxtOptions> family() {
    return new BnxtFamily();
  }

  @Override
  public Annotator annotator() {
    return new BnxtAnnotator();
  }

  @Override
  public Layer layer() {
    return Layer.ROCE;
  }

  @Override
  public Set<String> keys(Part part) {
    return part == Part.REQUEST ? Set.of(ADDRESS_ID, REGISTRATION) : Set.of();
  }

  @Override
  public BnxtOptions options(Input device, Input script) {
    return Inspector.super.options(device.without(List.of(PUSH_PAGE)), script);
  }

  @Override
  public Driver open(
      BenchSetup<BnxtOptions> setup, Platform platform, BenchDevice device, Input script) {
    Input typed = script.get("device");
    int pushPage =
        typed == null ? 1 : ScriptValues.count(typed, PUSH_PAGE, 1, 0, BnxtDoorbell.MAX_PUSH_PAGE);
    device.chooseNumbers(BenchDevice.Numbered.PAGE, DOORBELL_PAGE, pushPage);
    return Inspector.super.open(setup, platform, device, script);
  }

  @Override
  public String pageName(Bench<BnxtOptions> bench, MmioStore store) {
    return store.page() == DOORBELL_PAGE ? "db" : "wc";
  }

  @Override
  public void completeRequest(Bench<BnxtOptions> bench, SendRequest request, Input wr) {
    if (request.opcode == Opcode.REG_MR || wr.get(REGISTRATION) != null) {
      request.keyOperation =
          ScriptKeys.fastRegister(wr.require(REGISTRATION), request.sges, bench.driver());
    }
    if (wr.get(ADDRESS_ID) != null) {
      int id = ScriptValues.count(wr, ADDRESS_ID, 0, 0, BnxtWqe.ID_MASK);
      bench.device().chooseNumbers(BenchDevice.Numbered.ADDRESS, id);
      request.addressHandle = bench.driver().createAddressHandle(AddressAttributes.of(1, 0));
    }
  }

  @Override
  public @Nullable RingLocation ring(Bench<BnxtOptions> bench, QueueKind queue) {
    return switch (queue) {
      case SEND -> sendRing((BnxtQp) bench.qp());
      case RECV -> {
        BnxtQp qp = (BnxtQp) bench.qp();
        yield qp.isOnSrq() ? null : receiveRing(queue, qp.receives());
      }
      case SRQ -> receiveRing(queue, ((BnxtSrq) bench.srq()).ring());
      case CQ -> {
        BnxtCq cq = (BnxtCq) bench.cq();
        yield describe(queue, cq.entries(), BnxtCqe.BYTES, cq.queue(), Map.of());
      }
    };
  }

  @Override
  public long wqeOffset(Bench<BnxtOptions> bench, QueueKind queue, long position) {
    long entry =
        queue == QueueKind.SEND
            ? BnxtSendReader.entryOf(position)
            : BnxtReceiveReader.entryOf(position);
    return entry * Objects.requireNonNull(ring(bench, queue)).stride();
  }

  private static RingLocation sendRing(BnxtQp qp) {
    SendRingLayout ring = qp.sends().ring();
    Map<String, Integer> details =
        ImmutableMap.of(
            "slots", ring.slots(),
            "reserved_slots", ring.reservedSlots(),
            "psn_offset", ring.ringBytes(),
            "psn_stride", ring.tableStride(),
            "msn_entries", ring.msnEntries());
    return describe(QueueKind.SEND, ring.entries(), ring.stride(), qp.sends().queue(), details);
  }

  private static RingLocation receiveRing(QueueKind queue, BnxtReceiveRing ring) {
    int slots = ring.entries() * ring.stride() / BnxtWqe.SLOT_BYTES;
    return describe(queue, ring.entries(), ring.stride(), ring.queue(), Map.of("slots", slots));
  }

  private static RingLocation describe(
      QueueKind queue, int entries, int stride, HardwareQueue pages, Map<String, Integer> figures) {
    ImmutableMap.Builder<String, Long> details = ImmutableMap.builder();
    figures.forEach((name, figure) -> details.put(name, (long) figure));
    details.put("pbl_pages", (long) pages.listedPages());
    details.put("pbl_level", (long) pages.list().level());
    details.put("page_size_code", (long) pages.list().pageSizeCode());
    QueueBuffer buffer =
        new QueueBuffer(queue.ringName(), pages.lengthBytes(), pages.pages(), pages.pageBytes());
    return new RingLocation(entries, stride, 0, buffer, details.buildOrThrow());
  }
}
