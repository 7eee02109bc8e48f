package org.hcasim.hca.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.JsonReader;
import org.hcasim.core.param.JsonText;
import org.hcasim.hca.inspect.script.ScriptResult;
import org.hcasim.hca.inspect.script.ScriptRunner;
import org.junit.jupiter.api.Named;

/** Holds the result of a script against what the real driver was recorded to do. */
public final class Vectors {
  private Vectors() {}

  /** The cases of a file on the test class path, each named by its id. */
  public static Stream<Named<Input>> load(String resource) {
    try {
      byte[] bytes = Resources.toByteArray(Resources.getResource(resource));
      return JsonReader.readAll(new String(bytes, StandardCharsets.UTF_8), resource).stream()
          .map(line -> Named.of(line.require("id").text(), line));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static ScriptResult run(Input script, Inspector<?>... inspectors) {
    return new ScriptRunner(
            List.of(inspectors),
            adapter -> {
              throw adapter.error("no profiles here");
            })
        .run(script);
  }

  /** Runs a script written with single quotes. */
  public static ScriptResult run(String script, Inspector<?>... inspectors) {
    return run(JsonReader.read(script, "script"), inspectors);
  }

  /** Every recorded field must match. */
  public static ScriptResult assertMatches(Input vector, Inspector<?>... inspectors) {
    ScriptResult result = run(vector, inspectors);
    JsonNode actual = result.json();
    JsonNode expected = vector.require("expect").toJson();
    for (Map.Entry<String, JsonNode> field : expected.properties()) {
      String key = field.getKey();
      JsonNode value = field.getValue();
      switch (key) {
        case "sq", "rq", "srq", "cq" -> assertRing(key, actual, value);
        case "posts" -> assertPosts(actual.get(key), value);
        case "memory", "memory_sample" -> assertBlocks(actual, key, value, false);
        case "srq_memory" -> assertBlocks(actual, key, value, true);
        case "memory_length", "srq_memory_length" ->
            assertThat(buffers(actual, key).stream().mapToLong(b -> b.get("length").asLong()).sum())
                .as(key)
                .isEqualTo(value.asLong());
        case "memory_sha256", "srq_memory_sha256" ->
            assertThat(sha256(buffers(actual, key))).as(key).isEqualTo(value.asText());
        // Which layer of the real stack refused is not something that a program can see.
        case "refused_by" -> {}
        default -> assertSame(key + " " + actual.path("reason"), actual.path(key), value);
      }
    }
    return result;
  }

  private static void assertRing(String name, JsonNode actual, JsonNode expected) {
    if (expected.isNull()) {
      assertSame(name, actual.path(name), expected);
    }
    for (Map.Entry<String, JsonNode> field : expected.properties()) {
      String key = field.getKey();
      JsonNode found = actual.path(name).get(key);
      if (found == null) {
        found = actual.path(key.equals("length") ? "buffers" : "layout").path(name).path(key);
      }
      assertSame(name + "." + key, found, field.getValue());
    }
  }

  private static void assertPosts(JsonNode actual, JsonNode expected) {
    assertThat(actual.size()).as("steps").isEqualTo(expected.size());
    for (int i = 0; i < expected.size(); i++) {
      for (Map.Entry<String, JsonNode> field : expected.get(i).properties()) {
        String key = field.getKey().equals("bad_wr") ? "posted" : field.getKey();
        assertSame("posts[" + i + "]." + key, actual.get(i).path(key), field.getValue());
      }
    }
  }

  private static void assertBlocks(JsonNode actual, String key, JsonNode expected, boolean srq) {
    ArrayNode found = JsonNodeFactory.instance.arrayNode();
    boolean shared = srq || actual.get("buffers").has("qp");
    for (Map.Entry<String, JsonNode> buffer : actual.get("buffers").properties()) {
      if (shared && buffer.getKey().equals("srq") != srq) {
        continue;
      }
      for (JsonNode block : buffer.getValue().get("blocks")) {
        var item = found.addObject();
        if (!shared) {
          item.put("buffer", buffer.getKey());
        }
        item.put("offset", block.get("offset").asLong()).put("hex", block.get("hex").asText());
      }
    }
    if (key.equals("memory_sample")) {
      assertThat(texts(found)).as(key).containsAll(texts(expected));
    } else {
      assertThat(texts(found)).as(key).containsExactlyInAnyOrderElementsOf(texts(expected));
    }
  }

  private static List<JsonNode> buffers(JsonNode actual, String key) {
    JsonNode all = actual.get("buffers");
    Stream<String> names =
        key.startsWith("srq")
            ? Stream.of("srq")
            : all.has("qp") ? Stream.of("qp") : Stream.of("sq", "rq", "srq");
    return names.filter(all::has).map(all::get).toList();
  }

  private static String sha256(List<JsonNode> buffers) {
    Hasher hasher = Hashing.sha256().newHasher();
    for (JsonNode buffer : buffers) {
      byte[] bytes = new byte[buffer.get("length").asInt()];
      for (JsonNode block : buffer.get("blocks")) {
        byte[] part = HexFormat.of().parseHex(block.get("hex").asText());
        System.arraycopy(part, 0, bytes, block.get("offset").asInt(), part.length);
      }
      hasher.putBytes(bytes);
    }
    return hasher.hash().toString();
  }

  private static List<String> texts(JsonNode list) {
    return list.valueStream().map(JsonText::compact).toList();
  }

  /** Equal but for the order of keys and the width of numbers. */
  private static void assertSame(String what, JsonNode actual, JsonNode expected) {
    boolean same =
        !actual.isMissingNode()
            && expected.equals(
                (a, b) -> JsonText.compact(a).compareTo(JsonText.compact(b)), actual);
    assertThat(same).as("%s is%n%s%nnot%n%s", what, actual, expected).isTrue();
  }
}
