package org.hcasim.hca.family.mthca.inspect;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.hcasim.core.param.Input;
import org.hcasim.hca.driver.Driver;
import org.hcasim.hca.driver.DriverKind;
import org.hcasim.hca.driver.Family;
import org.hcasim.hca.driver.Platform;
import org.hcasim.hca.family.mthca.arbel.ArbelDriver;
import org.hcasim.hca.family.mthca.arbel.ArbelQp;
import org.hcasim.hca.family.mthca.arbel.ArbelSrq;
import org.hcasim.hca.family.mthca.driver.InfiniHostCq;
import org.hcasim.hca.family.mthca.driver.InfiniHostQp;
import org.hcasim.hca.family.mthca.driver.InfiniHostSrq;
import org.hcasim.hca.family.mthca.driver.MthcaDriver;
import org.hcasim.hca.family.mthca.layout.AddressVector;
import org.hcasim.hca.family.mthca.layout.Generation;
import org.hcasim.hca.family.mthca.layout.MthcaCqe;
import org.hcasim.hca.family.mthca.layout.MthcaWqe;
import org.hcasim.hca.family.mthca.layout.RecordType;
import org.hcasim.hca.family.mthca.layout.RingMemory;
import org.hcasim.hca.family.mthca.layout.RingShape;
import org.hcasim.hca.family.mthca.tavor.TavorDriver;
import org.hcasim.hca.family.mthca.udapl.UdaplCq;
import org.hcasim.hca.family.mthca.udapl.UdaplQp;
import org.hcasim.hca.inspect.Annotation;
import org.hcasim.hca.inspect.Annotator;
import org.hcasim.hca.inspect.Bench;
import org.hcasim.hca.inspect.BenchDevice;
import org.hcasim.hca.inspect.BenchSetup;
import org.hcasim.hca.inspect.Inspector;
import org.hcasim.hca.inspect.QueueBuffer;
import org.hcasim.hca.inspect.QueueKind;
import org.hcasim.hca.inspect.RingLocation;
import org.hcasim.hca.inspect.script.ResultJson;
import org.hcasim.hca.inspect.script.ScriptValues;
import org.hcasim.hca.verbs.AddressAttributes;
import org.hcasim.hca.verbs.AddressHandle;
import org.hcasim.hca.verbs.DatReturn;
import org.hcasim.hca.verbs.WorkCompletion;
import org.jspecify.annotations.Nullable;

/** Supports {@code inspect} for Tavor and Arbel, with any of their drivers. */
public final class MthcaInspector<O extends Record> implements Inspector<O> {
  private static final int DEFAULT_PDN = 7;

  private final Family<O> family;
  private final Generation generation;

  public MthcaInspector(Family<O> family, Generation generation) {
    this.family = family;
    this.generation = generation;
  }

  @Override
  public Family<O> family() {
    return family;
  }

  @Override
  public Annotator annotator() {
    return new MthcaAnnotator(generation);
  }

  @Override
  public RingLocation ring(Bench<O> bench, QueueKind queue) {
    if (queue == QueueKind.CQ) {
      InfiniHostCq cq = (InfiniHostCq) bench.cq();
      return ring(
          bench, "cq", new RingShape(cq.grantedEntries() + 1, MthcaCqe.BYTES, 0), cq.buffer());
    }
    if (queue == QueueKind.SRQ) {
      InfiniHostSrq srq = (InfiniHostSrq) bench.srq();
      return ring(bench, "srq", srq.shape(), srq.buffer());
    }
    InfiniHostQp qp = (InfiniHostQp) bench.qp();
    RingShape shape = queue == QueueKind.SEND ? qp.sizing().send() : qp.sizing().receive();
    return ring(bench, "qp", shape, qp.buffer());
  }

  @Override
  public long wqeOffset(Bench<O> bench, QueueKind queue, long position) {
    long bufferOffset = MthcaCqe.wqeWord(position) & MthcaWqe.OFFSET_MASK;
    if (queue == QueueKind.SRQ) {
      return bufferOffset;
    }
    InfiniHostQp qp = (InfiniHostQp) bench.qp();
    return bufferOffset
        - (queue == QueueKind.SEND ? qp.sizing().send() : qp.sizing().receive()).offset();
  }

  @Override
  public byte @Nullable [] doorbellRecord(Bench<O> bench, QueueKind queue, int posted) {
    if (!(bench.driver() instanceof ArbelDriver)) {
      return null;
    }
    ArbelQp qp = (ArbelQp) bench.qp();
    long address =
        switch (queue) {
          case SEND -> qp.sendRecordAddress();
          case RECV -> qp.receiveRecordAddress();
          default -> ((ArbelSrq) bench.srq()).recordAddress();
        };
    return read(bench, address, RecordType.BYTES);
  }

  @Override
  public Set<String> keys(Part part) {
    boolean tavor = generation == Generation.TAVOR;
    return switch (part) {
      case SCRIPT -> Set.of("pdn");
      case ADDRESS -> tavor ? Set.of("av_addr", "av_lkey") : Set.of();
      case STEP -> tavor ? Set.of("peek", "poll_one", "notify_after", "flush_srq") : Set.of();
      case REQUEST -> Set.of();
    };
  }

  @Override
  public Driver open(BenchSetup<O> setup, Platform platform, BenchDevice device, Input script) {
    List<String> idle = family.idleOptions(setup.options(), setup.driver());
    if (!idle.isEmpty() && script.get("device") != null) {
      throw script.require("device").error(idle.get(0));
    }
    Driver driver = family.open(setup.options(), setup.driver(), platform);
    int protectionDomain = ScriptValues.count(script, "pdn", DEFAULT_PDN, 0, 0xff_ffff);
    if (driver instanceof MthcaDriver linux) {
      linux.useProtectionDomain(protectionDomain);
    }
    return driver;
  }

  @Override
  public AddressHandle addressHandle(Bench<O> bench, AddressAttributes attributes, Input ah) {
    boolean placed = ah.get("av_addr") != null || ah.get("av_lkey") != null;
    if (!placed || !(bench.driver() instanceof TavorDriver tavor)) {
      return bench.driver().createAddressHandle(attributes);
    }
    Input address = ah.require("av_addr");
    long vectorAddress = ScriptValues.unsigned(address, Long.SIZE);
    if (vectorAddress > Bench.QUEUE_BASE - AddressVector.BYTES || vectorAddress < 0) {
      throw address.error("must lie below the queues, at " + Annotation.hex(Bench.QUEUE_BASE));
    }
    return tavor.createAddressHandle(
        attributes, vectorAddress, ScriptValues.bits(ah, "av_lkey", 32));
  }

  @Override
  public void runStep(Bench<O> bench, String name, Input value, ObjectNode result) {
    if (!(bench.cq() instanceof UdaplCq cq)) {
      throw value.error("is a call of uDAPL, so the script needs \"driver\": \"udapl\"");
    }
    if (name.equals("notify_after")) {
      cq.notifyAfter((int) ScriptValues.unsigned(value, 31));
      return;
    }
    ScriptValues.name(value, "value", List.of("true"));
    switch (name) {
      case "peek" -> result.put("completions", cq.peek());
      case "flush_srq" -> ((UdaplQp) bench.qp()).flushSrq();
      default -> {
        WorkCompletion completion = new WorkCompletion();
        DatReturn returned = cq.pollOne(completion);
        ArrayNode completions = result.putArray("wcs");
        if (returned == DatReturn.SUCCESS) {
          completions.add(ResultJson.completion(completion, bench.qp().type()));
        } else {
          result.put("result", returned.name());
        }
      }
    }
  }

  @Override
  public void finish(Bench<O> bench, Input script, ObjectNode result) {
    ObjectNode contexts = result.putObject("contexts");
    contexts.put("qp", HexFormat.of().formatHex(((InfiniHostQp) bench.qp()).contextBytes()));
    if (script.get("srq") != null) {
      contexts.put("srq", HexFormat.of().formatHex(((InfiniHostSrq) bench.srq()).contextBytes()));
    }
    for (long address : placedVectors(script)) {
      result
          .withArrayProperty("address_vectors")
          .addObject()
          .put("addr", Annotation.hex(address))
          .put("hex", HexFormat.of().formatHex(read(bench, address, AddressVector.BYTES)));
    }
  }

  private static Set<Long> placedVectors(Input script) {
    Set<Long> addresses = new LinkedHashSet<>();
    for (Input step : ScriptValues.items(script, "posts")) {
      for (Input request : ScriptValues.items(step, "wrs")) {
        Input ah = request.get("ah");
        if (ah != null && ah.get("av_addr") != null) {
          addresses.add(ScriptValues.unsigned(ah, "av_addr", Long.SIZE));
        }
      }
    }
    return addresses;
  }

  private static RingLocation ring(
      Bench<?> bench, String name, RingShape shape, RingMemory memory) {
    List<Long> pieces = new ArrayList<>();
    for (int at = 0; at < memory.lengthBytes(); at += memory.contiguousBytes(at)) {
      pieces.add(memory.address(at));
    }
    return new RingLocation(
        shape.entries(),
        shape.strideBytes(),
        shape.offset(),
        new QueueBuffer(name, memory.lengthBytes(), pieces, memory.contiguousBytes(0)),
        bench.setup().driver() == DriverKind.KERNEL
            ? ImmutableMap.of("separate_blocks", (long) pieces.size())
            : ImmutableMap.of());
  }

  private static byte[] read(Bench<?> bench, long address, int lengthBytes) {
    byte[] bytes = new byte[lengthBytes];
    bench.memory().read(address, bytes, 0, lengthBytes);
    return bytes;
  }
}
