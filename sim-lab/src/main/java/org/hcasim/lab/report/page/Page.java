package org.hcasim.lab.report.page;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.samskivert.mustache.Mustache;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.hcasim.core.param.JsonText;
import org.hcasim.core.param.TextInput;

/** One offline HTML file: the answer, the headline figures, then panels in the order added. */
public final class Page {
  private static final String ECHARTS =
      "/META-INF/resources/webjars/echarts/5.3.1/dist/echarts.common.min.js";

  /** Each uses those before it. */
  private static final List<String> SCRIPTS =
      List.of("axes.js", "layout.js", "charts.js", "zoom.js");

  /** Colours the answer. */
  public enum Tone {
    NEUTRAL,
    GOOD,
    BAD
  }

  /** Two half panels share a row; one that is left alone fills it. */
  public enum Width {
    HALF,
    FULL
  }

  private final Map<String, Object> fields = new HashMap<>();
  private final List<String> details = new ArrayList<>();
  private final List<Map<String, String>> figures = new ArrayList<>();
  private final List<Map<String, Object>> panels = new ArrayList<>();
  private final ArrayNode charts = JsonNodeFactory.instance.arrayNode();

  /**
   * Starts a page.
   *
   * @param kind a word or two above the title, such as {@code Sweep}
   * @param subtitle may be empty
   */
  public Page(String kind, String title, String subtitle) {
    fields.putAll(Map.of("kind", kind, "title", title, "subtitle", subtitle));
  }

  /** The sentence that the page leads with. */
  public Page answer(Tone tone, String sentence) {
    fields.put("answer", Map.of("tone", tone.name(), "text", sentence));
    return this;
  }

  /** A further sentence under the answer. */
  public Page detail(String sentence) {
    details.add(sentence);
    return this;
  }

  /** A headline figure; {@code unit} may be empty. */
  public Page figure(String label, String value, String unit) {
    figures.add(Map.of("label", label, "value", value, "unit", unit));
    return this;
  }

  /** Starts a group of panels. */
  public Page heading(String text) {
    panels.add(Map.of("heading", text));
    return this;
  }

  public Page chart(Width width, String title, String caption, Chart chart) {
    Map<String, Object> slot = Map.of("index", charts.size());
    charts.add(chart.toJson());
    return panel(width, title, caption, "chart", slot);
  }

  public Page table(Width width, String title, String caption, Table table) {
    return panel(width, title, caption, "table", table.fields());
  }

  public Page drawing(String title, String caption, Drawing drawing) {
    return panel(Width.FULL, title, caption, "drawing", drawing.svg());
  }

  /** A sentence between panels. */
  public Page note(String sentence) {
    panels.add(Map.of("note", sentence));
    return this;
  }

  /** Preformatted text that is folded away until asked for. */
  public Page listing(String title, String text) {
    panels.add(Map.of("listing", Map.of("title", title, "text", text)));
    return this;
  }

  private Page panel(Width width, String title, String caption, String kind, Object content) {
    panels.add(
        Map.of(
            "panel",
            Map.of("width", width.name(), "title", title, "caption", caption, kind, content)));
    return this;
  }

  public String html() {
    Map<String, Object> all = new HashMap<>(fields);
    all.putAll(Map.of("details", details, "figures", figures, "panels", panels));
    all.put("style", resource("page.css") + resource("drawing.css"));
    all.put("theme", resource("theme.js"));
    all.put("echarts", resource(ECHARTS));
    all.put("script", SCRIPTS.stream().map(Page::resource).collect(Collectors.joining()));
    // Without a literal "<", no text can end the script element or open a comment inside it.
    all.put("data", JsonText.compact(charts).replace("<", "\\u003c"));
    return Mustache.compiler().emptyStringIsFalse(true).compile(resource("page.html")).execute(all);
  }

  private static String resource(String name) {
    return TextInput.bundled(Page.class, name);
  }
}
