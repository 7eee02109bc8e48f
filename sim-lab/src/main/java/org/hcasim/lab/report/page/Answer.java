package org.hcasim.lab.report.page;

import com.google.common.base.Strings;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hcasim.core.Format;
import org.hcasim.core.param.Names;
import org.hcasim.lab.report.page.Page.Tone;
import org.jspecify.annotations.Nullable;

/** The start of a report: its conclusion in one sentence, and a few that support it. */
public record Answer(Tone tone, List<String> sentences) {
  private static final int WIDTH = 98;

  public Answer(Tone tone, String lead, List<String> details) {
    this(tone, Stream.concat(Stream.of(lead), details.stream()).toList());
  }

  /** Adds a note for each finding that qualifies the numbers. */
  public Answer noting(List<String> caveats) {
    Stream<String> notes = caveats.stream().distinct().map(caveat -> "Note: " + caveat);
    return new Answer(tone, Stream.concat(sentences.stream(), notes).toList());
  }

  /** The sentences, wrapped for a terminal. */
  public String text() {
    return wrapped(sentences());
  }

  /** Each sentence starts a line. */
  public static String wrapped(List<String> sentences) {
    return sentences.stream().map(sentence -> wrapped("", sentence)).collect(Collectors.joining());
  }

  /** Later lines are indented by the length of the label. */
  public static String wrapped(String label, String sentence) {
    return Format.wrap(label, Names.printable(sentence), WIDTH) + "\n";
  }

  public Page open(String kind, String title, @Nullable String subtitle) {
    Page page = new Page(kind, title, Strings.nullToEmpty(subtitle)).answer(tone, sentences.get(0));
    sentences.stream().skip(1).forEach(page::detail);
    return page;
  }
}
