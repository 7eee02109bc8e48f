package org.hcasim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.hcasim.core.param.JsonReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TraceOptionsTest {
  @TempDir Path temp;

  @Test
  void aRequestIsLinkedAcrossCpuBusAdapterAndWireAndTheResultIsUnchanged() throws IOException {
    Path scenario = Studies.scenario(temp.resolve("s.json"), "");
    Invocation.of("run", scenario, "--out", temp.resolve("plain"));
    Invocation.of("run", scenario, "--out", temp, "--trace-window", "50us..90us");
    List<JsonNode> events =
        JsonReader.read(temp.resolve("trace.json"))
            .toJson()
            .get("traceEvents")
            .valueStream()
            .toList();
    Map<Integer, String> tracks =
        events.stream()
            .filter(event -> event.get("name").asText().equals("thread_name"))
            .collect(Collectors.toMap(e -> e.get("tid").asInt(), e -> e.at("/args/name").asText()));
    Map<Integer, String> flows =
        events.stream()
            .filter(event -> event.has("id"))
            .collect(
                Collectors.toMap(
                    e -> e.get("id").asInt(),
                    e -> tracks.get(e.get("tid").asInt()),
                    String::concat));

    assertThat(flows.values())
        .anySatisfy(way -> assertThat(way).contains("cpu", "bus", "adapter", "wire"));
    assertThat(events)
        .filteredOn(event -> event.has("dur"))
        .allMatch(
            e ->
                e.get("ts").asDouble() < 90
                    && e.get("ts").asDouble() + e.get("dur").asDouble() >= 49.999);
    assertThat(temp.resolve("result.json"))
        .hasSameBinaryContentAs(temp.resolve("plain/result.json"));
    assertThat(temp.resolve("plain/trace.json")).doesNotExist();
  }
}
