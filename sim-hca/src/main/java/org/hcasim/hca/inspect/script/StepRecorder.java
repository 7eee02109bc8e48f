package org.hcasim.hca.inspect.script;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.hcasim.hca.device.format.ReceiveWqe;
import org.hcasim.hca.device.format.SendWqe;
import org.hcasim.hca.inspect.Annotation;
import org.hcasim.hca.inspect.Annotator;
import org.hcasim.hca.inspect.Bench;
import org.hcasim.hca.inspect.Inspector;
import org.hcasim.hca.inspect.MmioStore;
import org.hcasim.hca.inspect.QueueKind;
import org.hcasim.hca.inspect.RingLocation;
import org.hcasim.hca.verbs.Status;
import org.jspecify.annotations.Nullable;

/**
 * Records what a step of a script gave the adapter: its MMIO stores, and the WQEs that they
 * announce.
 */
final class StepRecorder<O extends Record> {
  private static final int MAX_WQES_SHOWN = 16;

  private final Bench<O> bench;
  private final Inspector<O> inspector;
  private final boolean hasSrq;

  StepRecorder(Bench<O> bench, boolean hasSrq) {
    this.bench = bench;
    this.inspector = bench.setup().inspector();
    this.hasSrq = hasSrq;
  }

  /** Adds the step's stores to its result, and fetches the WQEs that they announce. */
  StepResult finish(String title, ObjectNode json) {
    List<MmioStore> stores = bench.device().takeStores();
    ArrayNode mmio = json.putArray("mmio");
    for (MmioStore store : stores) {
      ObjectNode item = mmio.addObject();
      String page = inspector.pageName(bench, store);
      if (page != null) {
        item.put("page", page);
      }
      item.put("offset", store.offset()).put("hex", store.hex());
    }
    json.putNull("doorbell_record");
    List<SendWqe> sends = bench.fetchSends();
    List<ReceiveWqe> receives = bench.fetchReceives();
    List<StepResult.Wqe> shown = new ArrayList<>();
    sends.stream().limit(MAX_WQES_SHOWN).forEach(wqe -> shown.add(show(wqe.position, wqe)));
    receives.stream().limit(MAX_WQES_SHOWN).forEach(wqe -> shown.add(show(wqe.position, null)));
    return new StepResult(title, json, stores, shown, sends.size() + receives.size());
  }

  private StepResult.Wqe show(long position, @Nullable SendWqe send) {
    QueueKind queue = send != null ? QueueKind.SEND : hasSrq ? QueueKind.SRQ : QueueKind.RECV;
    RingLocation ring = Objects.requireNonNull(bench.ring(queue));
    long offset = Math.floorMod(inspector.wqeOffset(bench, queue, position), ring.lengthBytes());
    int size = send != null && send.wqeBytes > 0 ? send.wqeBytes : ring.stride();
    Annotator annotator = inspector.annotator();
    Annotation wqe = new Annotation(ring.read(bench.memory(), offset, size), annotator.byteOrder());
    if (send == null) {
      annotator.receive(wqe, new Annotator.Hints(bench.qp().type(), null, hasSrq));
    } else {
      annotator.send(wqe, new Annotator.Hints(bench.qp().type(), send.opcode, false));
      if (send.fault != Status.SUCCESS) {
        wqe.note("The adapter would fail this WQE with " + send.fault + ".");
      }
    }
    return new StepResult.Wqe(queue, offset, wqe);
  }
}
