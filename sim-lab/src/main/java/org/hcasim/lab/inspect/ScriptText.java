package org.hcasim.lab.inspect;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.hcasim.core.param.JsonText;
import org.hcasim.core.param.Names;
import org.hcasim.core.param.Unit;
import org.hcasim.hca.host.Bytes;
import org.hcasim.hca.inspect.Annotation;
import org.hcasim.hca.inspect.Annotator;
import org.hcasim.hca.inspect.Bench;
import org.hcasim.hca.inspect.MmioStore;
import org.hcasim.hca.inspect.QueueBuffer;
import org.hcasim.hca.inspect.QueueKind;
import org.hcasim.hca.inspect.RingLocation;
import org.hcasim.hca.inspect.script.ResultJson;
import org.hcasim.hca.inspect.script.ScriptResult;
import org.hcasim.hca.inspect.script.StepResult;
import org.hcasim.lab.output.Columns;

/** A script's result for a reader: what was granted, where the rings lie, and each step's bytes. */
public final class ScriptText {
  private static final int MAX_STORES_SHOWN = 16;
  private static final List<String> SHOWN_APART =
      List.of("result", "posted", "mmio", "doorbell_record", "wcs");

  private final ScriptResult result;
  private final JsonNode json;
  private final Bench<?> bench;
  private final StringBuilder text = new StringBuilder();

  private ScriptText(ScriptResult result) {
    this.result = result;
    this.json = result.json();
    this.bench = result.bench();
  }

  public static String of(ScriptResult result) {
    return new ScriptText(result).write();
  }

  private String write() {
    text.append(json.hasNonNull("id") ? Names.printable(json.get("id").asText()) + ": " : "")
        .append(bench.setup().inspector().family().name())
        .append(", ")
        .append(Names.of(bench.setup().driver()))
        .append(" driver: ");
    if (!result.created()) {
      writeRefusal();
      return text.toString();
    }
    text.append(bench.qp().type()).append(" QP created\n\n");
    writeCaps();
    writeRings();
    for (int i = 0; i < result.steps().size(); i++) {
      writeStep(i + 1, result.steps().get(i));
    }
    return text.toString();
  }

  private void writeRefusal() {
    text.append("refused with ").append(json.get("create").asText()).append('\n');
    text.append(AnnotatedHex.paragraph(json.get("reason").asText(), "  "));
    if (!json.path("would_fit").isEmpty()) {
      Columns sizes = new Columns();
      json.get("would_fit").forEachEntry((key, size) -> sizes.add("", key, size.asText()));
      text.append("\nIt would fit with one of these, and the rest as asked:\n").append(sizes);
    }
  }

  private void writeCaps() {
    Columns caps = new Columns();
    caps.add("", "", "asked", "granted");
    ResultJson.caps(bench.asked())
        .forEachEntry(
            (key, asked) -> caps.add("", key, asked.asText(), json.get("caps").get(key).asText()));
    if (json.has("srq")) {
      caps.add("", "SRQ max_wr", "", json.get("srq").get("max_wr").asText());
      caps.add("", "SRQ max_sge", "", json.get("srq").get("max_sge").asText());
    }
    text.append(caps).append('\n');
  }

  private void writeRings() {
    Columns rings = new Columns();
    rings.add("", "ring", "entries", "stride", "bytes", "buffer", "offset");
    Map<String, QueueBuffer> buffers = new LinkedHashMap<>();
    StringBuilder details = new StringBuilder();
    for (QueueKind queue : QueueKind.values()) {
      RingLocation ring = json.hasNonNull(queue.ringName()) ? bench.ring(queue) : null;
      if (ring == null || ring.entries() == 0) {
        continue;
      }
      rings.add(
          "",
          queue.ringName(),
          String.valueOf(ring.entries()),
          String.valueOf(ring.stride()),
          String.valueOf(ring.lengthBytes()),
          ring.buffer().name(),
          String.valueOf(ring.offset()));
      buffers.put(ring.buffer().name(), ring.buffer());
      if (!ring.details().isEmpty()) {
        String figures = pairs(json.get("layout").get(queue.ringName()));
        details.append(AnnotatedHex.paragraph(queue.ringName() + ": " + figures, "  "));
      }
    }
    text.append(rings).append('\n');
    long pageBytes = bench.setup().pageBytes();
    for (QueueBuffer buffer : buffers.values()) {
      long pages = Bytes.roundUp(buffer.lengthBytes(), pageBytes) / pageBytes;
      text.append("  Buffer ")
          .append(buffer.name())
          .append(" is ")
          .append(Unit.SIZE.format(buffer.lengthBytes()))
          .append(buffer.lengthBytes() % 1024 == 0 ? ", in " : " bytes, in ")
          .append(pages)
          .append(pages == 1 ? " page of " : " pages of ")
          .append(Unit.SIZE.format(pageBytes))
          .append(".\n");
    }
    text.append(details);
  }

  private void writeStep(int number, StepResult step) {
    JsonNode answer = step.json();
    text.append("\nStep ").append(number).append(", ").append(step.title()).append(": ");
    text.append(answer.get("result").asText());
    if (answer.has("posted")) {
      text.append(", ").append(answer.get("posted").asInt()).append(" posted");
    }
    answer.forEachEntry(
        (key, value) ->
            text.append(SHOWN_APART.contains(key) ? "" : ", " + key + " " + JsonText.bare(value)));
    text.append('\n');
    for (StepResult.Wqe wqe : step.wqes()) {
      Object opcode = wqe.annotation().facts().get("opcode");
      writeBytes(
          (opcode == null ? "" : opcode + " ")
              + "WQE at "
              + Annotation.hex(wqe.offset())
              + " in the "
              + wqe.queue().ringName()
              + " ring",
          wqe.annotation());
    }
    writeRest(step.wqeCount() - step.wqes().size(), "WQEs");
    if (answer.hasNonNull("doorbell_record")) {
      text.append("  Doorbell record ").append(answer.get("doorbell_record").asText()).append('\n');
    }
    Annotator annotator = bench.setup().inspector().annotator();
    for (MmioStore store : step.stores().stream().limit(MAX_STORES_SHOWN).toList()) {
      Annotation fields = new Annotation(store.bytes(), annotator.byteOrder());
      annotator.store(fields, store.offset());
      writeBytes("MMIO store at " + Annotation.hex(store.offset()), fields);
    }
    writeRest(step.stores().size() - MAX_STORES_SHOWN, "stores");
    answer.path("wcs").forEach(wc -> text.append("  Completion: ").append(pairs(wc)).append('\n'));
  }

  private void writeBytes(String title, Annotation annotation) {
    text.append("  ").append(title).append(", ").append(annotation.lengthBytes());
    text.append(" bytes\n");
    if (!annotation.fields().isEmpty()) {
      text.append(AnnotatedHex.fields(annotation).indent(2));
    }
    text.append(AnnotatedHex.remarks(annotation, "    "));
  }

  private void writeRest(int count, String what) {
    if (count > 0) {
      text.append("  ... and ").append(count).append(" more ").append(what);
      text.append("; --json has all the bytes\n");
    }
  }

  private static String pairs(JsonNode object) {
    List<String> pairs = new ArrayList<>();
    object.forEachEntry((key, value) -> pairs.add(key + " " + JsonText.bare(value)));
    return String.join(", ", pairs);
  }
}
