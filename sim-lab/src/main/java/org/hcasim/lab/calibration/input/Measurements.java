package org.hcasim.lab.calibration.input;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.Names;
import org.hcasim.core.param.TextInput;
import org.hcasim.lab.calibration.MeasuredRun;
import org.hcasim.lab.paste.InputText;
import org.hcasim.lab.perftest.Perftest;
import org.hcasim.lab.perftest.Setup;
import org.hcasim.lab.perftest.command.Command;
import org.hcasim.lab.perftest.command.Flag;

/** Reads measured runs from files: JSON Lines, or perftest's output as it was pasted. */
public final class Measurements {
  static final int MAX_POINTS = 5000;
  private static final CharMatcher BLANK = CharMatcher.whitespace();

  private static final Pattern JSON_START = Pattern.compile("\\[?\\s*+\\{\\s*+(\"|$)");

  private Measurements() {}

  /** The published runs that ship with hcasim, and that the profiles were fitted to. */
  public static List<MeasuredRun> published() {
    return Stream.of("perftest.jsonl", "perftest-hosts.jsonl")
        .flatMap(
            name ->
                JsonRunReader.read(TextInput.bundled(MeasuredRun.class, name), name, notice -> {})
                    .stream())
        .toList();
  }

  /** The runs of these files, on the setup that the user states. */
  public static List<MeasuredRun> read(List<Path> files, Setup stated, Consumer<String> notices) {
    return in(Lists.transform(files, InputText::read), stated, notices);
  }

  /** Likewise, of files that are read already. */
  public static List<MeasuredRun> in(
      List<InputText> files, Setup stated, Consumer<String> notices) {
    List<MeasuredRun> runs = new ArrayList<>();
    for (InputText file : files) {
      file.checkNotEmpty();
      runs.addAll(read(file.text(), file.source(), run -> checkFlags(run, stated), notices));
      if (runs.stream().mapToInt(run -> run.points().size()).sum() > MAX_POINTS) {
        throw new BadInputException(
            file.source() + ": past the limit of " + MAX_POINTS + " points");
      }
    }
    for (MeasuredRun run : runs) {
      Setup.Link own = run.setup().link();
      if (stated.link() != null && own != null && own.layer() != stated.link().layer()) {
        notices.accept(
            Names.printable(run.id())
                + " says that its link is "
                + own
                + "; --link overrides that");
      }
    }
    return runs.stream().map(run -> run.on(stated)).toList();
  }

  static List<MeasuredRun> read(
      String text, String name, Consumer<MeasuredRun> check, Consumer<String> notices) {
    if (isJson(text)) {
      return JsonRunReader.read(text, name, notices);
    }
    return new PasteReader(name).read(text, check, notices);
  }

  /** A paste may hold JSON too, such as a log's records or perftest's own file. */
  private static boolean isJson(String text) {
    return text.lines().map(BLANK::trimFrom).anyMatch(line -> JSON_START.matcher(line).lookingAt())
        && (text.contains("\"points\"") || !text.contains("#bytes"));
  }

  /**
   * Throws if the model cannot run this run's flags. A missing or wrong setup affects every run, so
   * it is reported later.
   */
  static void checkFlags(MeasuredRun run, Setup stated) {
    Setup setup = stated.over(run.setup());
    Perftest plain;
    try {
      plain = new Perftest(setup, Command.parse(run.command().program().name()), false);
    } catch (BadInputException e) {
      return;
    }
    Perftest test = plain.with(run.command());
    if (!run.command().has(Flag.ALL)) {
      test.withSize(run.smallest().sizeBytes());
    }
  }
}
