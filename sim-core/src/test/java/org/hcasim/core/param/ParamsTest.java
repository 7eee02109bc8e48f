package org.hcasim.core.param;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.List;
import java.util.Map;
import org.hcasim.core.BadInputException;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParamsTest {
  enum Mode {
    CUT_THROUGH,
    STORE_AND_FORWARD
  }

  record Thresholds(
      @Param(key = "xoff", doc = "", unit = Unit.SIZE, byDefault = "60KiB") int xoffBytes,
      @Param(key = "xon", doc = "", unit = Unit.SIZE, byDefault = "48KiB") int xonBytes) {
    Thresholds {
      BadKeyException.check(xonBytes < xoffBytes, "xon", "must be below xoff");
    }
  }

  record Buffer(
      @Included Thresholds thresholds,
      @Param(key = "mode", doc = "", byDefault = "cut_through") Mode mode) {}

  @Test
  void includedKeysStandAmongTheRecordsOwn() {
    Buffer buffer = Params.bind(Buffer.class, "{\"xon\": \"1KiB\"}");

    assertThat(buffer).isEqualTo(new Buffer(new Thresholds(61440, 1024), Mode.CUT_THROUGH));
    assertThat(Params.toJson(buffer).toString())
        .isEqualTo("{\"xoff\":\"60KiB\",\"xon\":\"1KiB\",\"mode\":\"cut_through\"}");
    assertThatThrownBy(() -> Params.bind(Buffer.class, "{\"xon\": \"1MiB\"}"))
        .hasMessageContaining("xon: must be below xoff");
  }

  record Word(String text) implements CustomSyntax {
    public static Word read(Input input) {
      if (input.text().contains(" ")) {
        throw new BadInputException("one word only");
      }
      return new Word(input.text());
    }

    @Override
    public JsonNode toJson() {
      return TextNode.valueOf(text);
    }
  }

  record Link(
      @Param(key = "depth", doc = "How deep.", min = "1", max = "1024") int depth,
      @Param(key = "delay", doc = "", unit = Unit.TIME, byDefault = "10ns") long delayPs,
      @Param(key = "mtu", doc = "", unit = Unit.SIZE, powerOfTwo = true) @Nullable Integer mtuBytes,
      @Param(key = "loss", doc = "", unit = Unit.FRACTION, byDefault = "0") double loss,
      @Param(key = "mode", doc = "", byDefault = "cut_through") Mode mode,
      @Param(key = "pfc", doc = "", byDefault = "{}") Thresholds pfc,
      @Param(key = "rates", doc = "", unit = Unit.RATE, byDefault = "[]") List<Double> rates,
      @Param(key = "mix", doc = "", byDefault = "{}") Map<Mode, Boolean> mix,
      @Param(key = "word", doc = "") @Nullable Word word) {}

  @Test
  void fillsDefaults() {
    assertThat(Params.bind(Link.class, "{\"depth\": 4}"))
        .isEqualTo(
            new Link(
                4,
                10_000,
                null,
                0,
                Mode.CUT_THROUGH,
                new Thresholds(61440, 49152),
                List.of(),
                Map.of(),
                null));
  }

  @Test
  void readsAFileAsPeopleSaveItAndWritesItBackWithoutLoss() {
    Link link =
        Params.bind(
            Link.class,
            "{ // deep\r\n \"Depth\": \" 8 \", \"delay\": \"1.5 US\", \"mtu\": \"4k\", \"loss\": \"0.1%\","
                + " \"mode\": \"Store-and-Forward\", \"rates\": [\"54.5454 Gb/s\",], \"word\": \"hi\","
                + " \"mix\": {\"cut_through\": \"true\"},}");

    assertThat(link)
        .isEqualTo(
            new Link(
                8,
                1_500_000,
                4096,
                0.001,
                Mode.STORE_AND_FORWARD,
                new Thresholds(61440, 49152),
                List.of(54.5454e9),
                Map.of(Mode.CUT_THROUGH, true),
                new Word("hi")));
    assertThat(Params.bind(Link.class, JsonText.pretty(Params.toJson(link)))).isEqualTo(link);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          "depht": 1 | line 2: depht: unknown key "depht"; did you mean "depth"?
          "depth": 2.5 | line 2: depth: must be a whole number, not 2.5
          "depth": 0 | depth: must be from 1 to 1024, not 0
          "depth": 1e99999999999 | depth: "1e99999999999" is out of range
          "depth": [1] | expected a number, such as 16, not a list
          "depth": 1, "depth": 2 | duplicate key "depth", first given on line 2
          "depth": 1, "DEPTH": 2 | duplicate key "depth"
          "delay": "1ns" | line 1: the key "depth" is required. How deep.
          "depth": 1, "delay": 50 | delay: 50 is ambiguous without a unit
          "depth": 1, "delay": "-1ns" | must not be negative
          "depth": 1, "delay": 50ns | line 2: not valid JSON
          "depth": 1, "mtu": "4KB" | must be a power of two, not 4KB (4000 bytes)
          "depth": 1, "mode": "cut" | did you mean "cut_through"?
          "depth": 1, "pfc": {"xoff": 1} | line 2: pfc.xon: must be below xoff
          "depth": 1, "rates": ["1Gbps", 3] | rates[1]: 3 is ambiguous
          "depth": 1, "word": "a b" | line 2: word: one word only
          "depth": 1, "pfc": { | it ends too soon
          "depth": 1} { | there is more after the end
          """)
  void namesThePlaceAndTheCause(String members, String message) {
    assertThatThrownBy(() -> Params.bind(Link.class, "{\n" + members + "}"))
        .isInstanceOf(BadInputException.class)
        .hasMessageStartingWith("Link, line ")
        .hasMessageContaining(message);
  }

  @Test
  void anOverlaidValueKeepsItsOwnPlace() {
    Input file = JsonReader.read("{\"depth\": 1,\n\"pfc\": {\"xon\": \"x\"}}", "a.json");
    Input set =
        file.with(KeyPath.steps("pfc.xoff"), JsonReader.argument("many", "--set", "pfc.xoff"));
    Input overlaid = file.overlaidWith(JsonReader.read("{\"pfc\": {\"xoff\": 9}}", "b.json"));

    assertThatThrownBy(() -> Params.bind(Link.class, set))
        .hasMessageStartingWith("--set: pfc.xoff: expected a size");
    assertThatThrownBy(() -> Params.bind(Link.class, overlaid))
        .hasMessageStartingWith("a.json, line 2: pfc.xon: ");
  }

  @Test
  void refusesInputPastItsLimits() {
    assertThatThrownBy(() -> JsonReader.read("[".repeat(100_000), "a"))
        .hasMessageContaining("32 levels of nesting");
    assertThatThrownBy(() -> JsonReader.read("[" + "0,".repeat(JsonReader.MAX_VALUES) + "]", "a"))
        .hasMessageContaining("500000 values");
  }
}
