package org.hcasim.lab.trace;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.TreeMap;
import org.hcasim.core.Format;
import org.hcasim.core.Time;
import org.hcasim.core.TraceSink;

/**
 * Keeps the first spans of a time window and writes them as Chrome trace JSON. A host or switch
 * becomes a process, each of its tracks a thread, and each request a flow through its spans.
 */
public final class ChromeTrace implements TraceSink {
  /** About 25 MB of JSON, which Perfetto opens in seconds. */
  private static final int MAX_SPANS = 100_000;

  /** Times are whole nanoseconds, as in Perfetto, whose own rounding would make spans overlap. */
  private record Span(
      String owner, String track, String name, long startNs, long endNs, long request) {}

  private record Slice(Span span, int process, int thread) {}

  private record Lane(int thread, long freeNs) {}

  private final TraceWindow window;
  private final int maxSpans;
  private final List<Span> spans = new ArrayList<>();
  private long firstDroppedPs = Time.NEVER;

  public ChromeTrace(TraceWindow window) {
    this(window, MAX_SPANS);
  }

  ChromeTrace(TraceWindow window, int maxSpans) {
    this.window = window;
    this.maxSpans = maxSpans;
  }

  @Override
  public void span(
      String owner, String track, String name, long startPs, long endPs, long request) {
    if (!window.touches(startPs, endPs)) {
      return;
    }
    if (spans.size() == maxSpans) {
      firstDroppedPs = Math.min(firstDroppedPs, Math.max(startPs, window.fromPs()));
      return;
    }
    long startNs = startPs / Time.NS;
    spans.add(
        new Span(owner, track, name, startNs, Math.max(startNs + 1, endPs / Time.NS), request));
  }

  /** A sentence on what the trace holds, and what it had to leave out. */
  public String coverage() {
    if (spans.isEmpty()) {
      return "the trace is empty: nothing happened in its window.";
    }
    return firstDroppedPs == Time.NEVER
        ? "the trace holds " + spans.size() + " spans; open it in Perfetto."
        : "the trace reached its limit of "
            + maxSpans
            + " spans and is whole up to "
            + Format.time(firstDroppedPs)
            + "; choose another stretch with --trace-window FROM..TO.";
  }

  public void writeTo(Writer writer) throws IOException {
    spans.sort(Comparator.comparingLong(Span::startNs));
    try (JsonGenerator out = new JsonFactory().createGenerator(writer)) {
      out.disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET);
      out.writeStartObject();
      out.writeStringField("displayTimeUnit", "ns");
      out.writeObjectFieldStart("otherData");
      out.writeStringField("coverage", coverage());
      out.writeEndObject();
      out.writeArrayFieldStart("traceEvents");
      Map<Long, List<Slice>> requests = new TreeMap<>();
      for (Slice slice : layOut(out)) {
        writeSlice(out, slice);
        if (slice.span().request() != NO_REQUEST) {
          requests.computeIfAbsent(slice.span().request(), id -> new ArrayList<>()).add(slice);
        }
      }
      int flow = 0;
      for (List<Slice> slices : requests.values()) {
        writeFlow(out, slices, ++flow);
      }
      out.writeEndArray();
      out.writeEndObject();
    }
  }

  /** Names processes and threads. Spans that overlap on one track get a thread each. */
  private List<Slice> layOut(JsonGenerator out) throws IOException {
    Map<String, Integer> processes = new HashMap<>();
    Map<List<String>, PriorityQueue<Lane>> tracks = new HashMap<>();
    List<Slice> slices = new ArrayList<>(spans.size());
    // Perfetto treats a thread with its process's number as the main thread, so one counter numbers
    // both.
    int ids = 0;
    for (Span span : spans) {
      Integer process = processes.get(span.owner());
      if (process == null) {
        process = ++ids;
        processes.put(span.owner(), process);
        writeName(out, "process_name", process, process, span.owner());
      }
      PriorityQueue<Lane> lanes =
          tracks.computeIfAbsent(
              List.of(span.owner(), span.track()),
              track -> new PriorityQueue<>(Comparator.comparingLong(Lane::freeNs)));
      int thread;
      if (!lanes.isEmpty() && lanes.element().freeNs() <= span.startNs()) {
        thread = lanes.remove().thread();
      } else {
        thread = ++ids;
        String suffix = lanes.isEmpty() ? "" : " #" + (lanes.size() + 1);
        writeName(out, "thread_name", process, thread, span.track() + suffix);
      }
      lanes.add(new Lane(thread, span.endNs()));
      slices.add(new Slice(span, process, thread));
    }
    return slices;
  }

  private static void writeName(JsonGenerator out, String what, int pid, int tid, String name)
      throws IOException {
    startEvent(out, "M", what, pid, tid);
    out.writeObjectFieldStart("args");
    out.writeStringField("name", name);
    out.writeEndObject();
    out.writeEndObject();
  }

  private static void writeSlice(JsonGenerator out, Slice slice) throws IOException {
    Span span = slice.span();
    startEvent(out, "X", span.name(), slice.process(), slice.thread());
    writeMicroseconds(out, "ts", span.startNs());
    writeMicroseconds(out, "dur", span.endNs() - span.startNs());
    if (span.request() != NO_REQUEST) {
      out.writeObjectFieldStart("args");
      out.writeNumberField("request", span.request());
      out.writeEndObject();
    }
    out.writeEndObject();
  }

  private static void writeFlow(JsonGenerator out, List<Slice> slices, int id) throws IOException {
    for (int i = 0; i < slices.size() && slices.size() > 1; i++) {
      Slice slice = slices.get(i);
      String phase = i == 0 ? "s" : i == slices.size() - 1 ? "f" : "t";
      startEvent(out, phase, "request", slice.process(), slice.thread());
      out.writeStringField("cat", "request");
      out.writeNumberField("id", id);
      // Binds the arrow to the slice that encloses it, not to the next one.
      out.writeStringField("bp", "e");
      writeMicroseconds(out, "ts", slice.span().startNs());
      out.writeEndObject();
    }
  }

  private static void startEvent(JsonGenerator out, String phase, String name, int pid, int tid)
      throws IOException {
    out.writeStartObject();
    out.writeStringField("ph", phase);
    out.writeStringField("name", name);
    out.writeNumberField("pid", pid);
    out.writeNumberField("tid", tid);
  }

  private static void writeMicroseconds(JsonGenerator out, String field, long ns)
      throws IOException {
    out.writeNumberField(field, BigDecimal.valueOf(ns, 3));
  }
}
