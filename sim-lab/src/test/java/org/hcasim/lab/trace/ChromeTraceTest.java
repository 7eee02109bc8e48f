package org.hcasim.lab.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.hcasim.core.Time.NS;
import static org.hcasim.core.Time.US;
import static org.hcasim.core.TraceSink.NO_REQUEST;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import org.hcasim.core.BadInputException;
import org.hcasim.core.Time;
import org.hcasim.core.param.JsonReader;
import org.junit.jupiter.api.Test;

class ChromeTraceTest {
  private static List<JsonNode> events(ChromeTrace trace, String phases) throws IOException {
    StringWriter text = new StringWriter();
    trace.writeTo(text);
    return JsonReader.read(text.toString(), "trace")
        .toJson()
        .get("traceEvents")
        .valueStream()
        .filter(event -> phases.contains(event.get("ph").asText()))
        .toList();
  }

  @Test
  void linksARequestsSpansInTimeOrder() throws IOException {
    ChromeTrace trace = new ChromeTrace(TraceWindow.WHOLE_RUN);
    trace.span("b", "bus", "write", 1500 * NS, 1600 * NS, 7);
    trace.span("a", "cpu", "post", 0, 100 * NS, 7);
    trace.span("a", "wire", "packet", 500 * NS, 600 * NS, 7);
    trace.span("a", "cpu", "poll", 700 * NS, 800 * NS, NO_REQUEST);

    assertThat(events(trace, "stf"))
        .extracting(e -> e.get("ph").asText() + " " + e.get("ts").asDouble() + " " + e.get("id"))
        .containsExactly("s 0.0 1", "t 0.5 1", "f 1.5 1");
  }

  @Test
  void overlappingSpansTakeALaneEach() throws IOException {
    ChromeTrace trace = new ChromeTrace(TraceWindow.WHOLE_RUN);
    trace.span("a", "bus", "read", 0, 100 * NS, NO_REQUEST);
    trace.span("a", "bus", "read", 50 * NS, 150 * NS, NO_REQUEST);
    trace.span("a", "bus", "read", 100 * NS, 200 * NS, NO_REQUEST);

    assertThat(events(trace, "X")).extracting(e -> e.get("tid").asInt()).containsExactly(2, 3, 2);
    assertThat(events(trace, "M"))
        .extracting(e -> e.at("/args/name").asText())
        .containsExactly("a", "bus", "bus #2");
  }

  @Test
  void keepsOnlyItsWindowAndSaysWhereItFilledUp() throws IOException {
    ChromeTrace trace = new ChromeTrace(TraceWindow.parse("10us..20us"), 3);
    for (long start = 0; start < 30 * US; start += US) {
      trace.span("a", "cpu", "post", start, start + NS, NO_REQUEST);
    }

    assertThat(events(trace, "X")).extracting(e -> e.get("ts").asInt()).containsExactly(10, 11, 12);
    assertThat(trace.coverage()).contains("whole up to 13 us");
  }

  @Test
  void readsWindows() {
    assertThat(TraceWindow.parse("1.5 us..")).isEqualTo(new TraceWindow(1500 * NS, Time.NEVER));
    assertThat(TraceWindow.parse("..2us")).isEqualTo(new TraceWindow(0, 2 * US));
    for (String bad : List.of("5us", "5..6", "2us..1us", "-1us..1us", "1us..2us..3us")) {
      assertThatThrownBy(() -> TraceWindow.parse(bad)).isInstanceOf(BadInputException.class);
    }
  }
}
