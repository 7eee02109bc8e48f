package org.hcasim.lab.report.advise;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.hcasim.core.Finding;
import org.hcasim.core.Format;
import org.hcasim.core.param.Names;
import org.hcasim.core.stat.StatUnit;
import org.hcasim.lab.cluster.HostLabels;
import org.hcasim.lab.report.Plots;
import org.hcasim.lab.report.page.Answer;
import org.hcasim.lab.report.page.BarChart;
import org.hcasim.lab.report.page.Page;
import org.hcasim.lab.report.page.Page.Tone;
import org.hcasim.lab.report.page.Page.Width;
import org.hcasim.lab.report.page.Table;
import org.hcasim.lab.study.Metric;
import org.hcasim.lab.study.advise.Advice;
import org.hcasim.lab.study.advise.Aim;
import org.hcasim.lab.study.advise.Attempt;
import org.hcasim.lab.study.advise.Cost;
import org.hcasim.lab.verdict.Evidence;
import org.hcasim.lab.verdict.KeyChange;
import org.hcasim.lab.verdict.Remedy;
import org.hcasim.lab.verdict.Remedy.Kind;
import org.hcasim.lab.verdict.Resource;
import org.hcasim.lab.verdict.ScenarioKeys;
import org.hcasim.lab.verdict.Verdict;
import org.hcasim.lab.verdict.wording.VerdictText;

/** What {@code advise} found, as text and as a page. */
public final class AdviceReport {

  private static final String INDENT = "     ";

  private final Advice advice;
  private final Metric goal;
  private final Attempt base;

  public AdviceReport(Advice advice) {
    this.advice = advice;
    this.goal = advice.aim().metric();
    this.base = advice.base();
  }

  public String text() {
    StringBuilder text = new StringBuilder(answer().text());
    if (!advice.changes().isEmpty()) {
      text.append("\nEach change alone, best first\n");
      list(advice.changes(), text);
    }
    if (advice.steps().size() > 1) {
      text.append("\nFrom limit to limit, each step with those before it\n");
      list(advice.steps(), text);
    }
    if (!advice.others().isEmpty()) {
      text.append("\nTried without a gain\n");
      for (Attempt other : advice.others()) {
        text.append(
            Answer.wrapped("  ", VerdictText.advice(other.remedy()) + ": " + outcome(other)));
      }
    }
    return text.toString();
  }

  public String html() {
    Page page = answer().open("Advice", base.ran().name(), base.ran().description());
    page.figure("As it stands", goal.format(base.value()), "");
    if (!advice.changes().isEmpty()) {
      page.figure("With the best change", goal.format(advice.changes().get(0).value()), "");
    }
    if (advice.steps().size() > 1) {
      page.figure(
          "With all " + advice.steps().size() + " steps", goal.format(lastStep().value()), "");
    }
    page.figure("Runs", Integer.toString(advice.runs()), "");
    if (!advice.changes().isEmpty()) {
      section(
          page,
          "Each change alone",
          "Each figure is that of a full run with that change.",
          advice.changes());
    }
    if (advice.steps().size() > 1) {
      section(
          page, "From limit to limit", "Each step keeps the changes before it.", advice.steps());
    }
    if (!advice.others().isEmpty()) {
      Table table = new Table("Change", "Result");
      advice.others().forEach(each -> table.row(VerdictText.advice(each.remedy()), outcome(each)));
      page.table(Width.FULL, "Tried without a gain", "", table);
    }
    return page.html();
  }

  private Answer answer() {
    List<String> details = new ArrayList<>();
    boolean completed = base.problem().isEmpty();
    String lead;
    if (advice.changes().isEmpty()) {
      lead =
          completed
              ? "Nothing that was tried improves %s, which is %s, by more than %s."
                  .formatted(
                      goal.label(), goal.format(base.value()), Format.wholePercent(Aim.LEAST_GAIN))
              : "The scenario does not complete, and nothing that was tried mends that.";
    } else {
      Attempt best = advice.changes().get(0);
      String change = VerdictText.advice(best.remedy());
      lead =
          base.ran().outcome() == best.ran().outcome()
              ? "%s goes from %s to %s if you %s."
                  .formatted(goal.label(), goal.format(base.value()), figure(best), change)
              : "The scenario does not complete. It does if you %s, and %s is then %s."
                  .formatted(change, goal.label(), goal.format(best.value()));
      software(best).ifPresent(details::add);
    }
    if (!completed) {
      details.add("As it stands, its outcome is " + base.problem().replaceFirst("\\.?$", "."));
    }
    Optional.ofNullable(base.ran().verdicts().get(advice.aim().workload()))
        .filter(unused -> completed)
        .map(Verdict::limit)
        .ifPresent(limit -> details.add(asItStands(limit)));
    untried().ifPresent(details::add);
    if (advice.aim().isPrinted() && !advice.aim().isLowered()) {
      details.add(
          "More of %s is taken to be better; if less is, give it as --minimize."
              .formatted(goal.label()));
    }
    if (advice.aim().missesCollective(base.ran())) {
      details.add(
          "To try NCCL's other algorithms and protocols too, give workloads.%s.collective.busbw_gbps as --goal."
              .formatted(advice.aim().workload()));
    }
    long ofProgram =
        advice.steps().stream().takeWhile(step -> step.remedy().kind() == Kind.SOFTWARE).count();
    if (ofProgram > 1 && ofProgram < advice.steps().size()) {
      details.add(
          "%s steps in the program alone reach %s."
              .formatted(ofProgram, figure(advice.steps().get((int) ofProgram - 1))));
    }
    if (advice.steps().size() > 1) {
      details.add(
          "%s steps together reach %s.".formatted(advice.steps().size(), figure(lastStep())));
    }
    details.add(
        Format.count(advice.runs(), "run")
            + (advice.cutShort()
                ? ", as many as --max-runs allows; more runs may find more."
                : "."));
    Tone tone = !completed ? Tone.BAD : advice.changes().isEmpty() ? Tone.NEUTRAL : Tone.GOOD;
    return new Answer(tone, lead, details)
        .noting(
            Stream.concat(
                    Stream.concat(advice.changes().stream(), advice.steps().stream())
                        .flatMap(AdviceReport::warningsOfChangedKeys)
                        .distinct(),
                    base.ran().fields().findingTexts(Finding.Kind.ACCURACY))
                .toList());
  }

  /** Such as that the adapter cannot run at the rate that a change gives its cable. */
  private static Stream<String> warningsOfChangedKeys(Attempt attempt) {
    return attempt
        .ran()
        .fields()
        .findingTexts(Finding.Kind.WARNING)
        .filter(text -> attempt.set().keySet().stream().anyMatch(key -> text.startsWith(key + " ")))
        .map(text -> "In a change below, " + text);
  }

  private String asItStands(Evidence limit) {
    String text =
        "As it stands, the limit is %s. %s."
            .formatted(
                Names.of(limit.resource()),
                new HostLabels(advice.base().ran().fields().scenario()).addedTo(limit.cause()));
    return limit.resource() == Resource.OFFERED_LOAD && !advice.aim().isLowered()
        ? text + " Offer more, or give a latency as --goal."
        : text;
  }

  /** The remedies that no key expresses, such as changes to a program's own code. */
  private Optional<String> untried() {
    Verdict verdict = base.ran().verdicts().get(advice.aim().workload());
    if (verdict == null) {
      return Optional.of(
          "Workload %s sent no message, so its run suggests no change."
              .formatted(advice.aim().workload()));
    }
    String words =
        verdict.limit().remedies().stream()
            .filter(each -> each.changes().isEmpty() && each.kind() != Kind.MEASUREMENT)
            .map(Remedy::words)
            .collect(Collectors.joining("; or "));
    String variables = "workloads." + advice.aim().workload() + ".variables";
    String tune =
        new ScenarioKeys(base.ran().fields()::scenario).count(variables) > 0
            ? " If one of %s does that, hcasim tune finds its value.".formatted(variables)
            : "";
    return Optional.of("Not tried, since no key does it: " + words + "." + tune)
        .filter(unused -> !words.isEmpty());
  }

  /** What a program can do alone, if the best change is not its to make. */
  private Optional<String> software(Attempt best) {
    if (best.remedy().kind() == Kind.SOFTWARE) {
      return Optional.empty();
    }
    boolean triedSoftware =
        advice.others().stream().anyMatch(each -> each.remedy().kind() == Kind.SOFTWARE);
    String needs = best.remedy().kind() == Kind.HARDWARE ? "hardware" : "a setting";
    return Optional.of(
        advice.changes().stream()
            .filter(each -> each.remedy().kind() == Kind.SOFTWARE)
            .findFirst()
            .map(
                each ->
                    "That is a change to %s. The program alone reaches %s if you %s."
                        .formatted(needs, figure(each), VerdictText.advice(each.remedy())))
            .orElse(
                "That is a change to "
                    + needs
                    + "."
                    + (triedSoftware ? " No change to the program alone gained." : "")));
  }

  private void list(List<Attempt> attempts, StringBuilder text) {
    for (int i = 0; i < attempts.size(); i++) {
      Attempt each = attempts.get(i);
      text.append(
          Format.format(
              "  %d. %s, %s; the limit is then %s\n",
              i + 1, figure(each), Names.of(each.remedy().kind()), limit(each)));
      // On one line, so that it can be pasted.
      text.append(INDENT).append(Names.printable(String.join(" ", each.options()))).append('\n');
      if (!advice.costs(each).isEmpty()) {
        text.append(Answer.wrapped(INDENT + "costs: ", costs(each)));
      }
    }
  }

  private void section(Page page, String title, String caption, List<Attempt> attempts) {
    Plots.Ruler ruler = Plots.of(goal, DoubleStream.of(attempts.get(0).value()));
    BarChart chart = new BarChart(ruler.scale().title(), ruler.scale().unit());
    if (!Double.isNaN(base.value())) {
      chart.total("as it stands", ruler.place(base.value()));
    }
    Table table = new Table("Change", goal.label(), "Kind", "Next limit", "Costs");
    StringBuilder options = new StringBuilder();
    for (int i = 0; i < attempts.size(); i++) {
      Attempt each = attempts.get(i);
      KeyChange main = each.remedy().changes().get(0);
      String number = (i + 1) + ". ";
      chart.bar(number + main.key() + " " + main.value(), ruler.place(each.value()), false);
      table.row(
          number + VerdictText.advice(each.remedy()),
          figure(each),
          Names.of(each.remedy().kind()),
          limit(each),
          costs(each));
      options
          .append("# ")
          .append(i + 1)
          .append('\n')
          .append(String.join(" ", each.options()))
          .append('\n');
    }
    page.heading(title)
        .chart(Width.FULL, goal.label(), caption, chart)
        .table(Width.FULL, "The changes", "Costs are what got more than 5% worse.", table)
        .listing("Options to paste", options.toString());
  }

  private Attempt lastStep() {
    return advice.steps().get(advice.steps().size() - 1);
  }

  private String outcome(Attempt attempt) {
    return attempt.problem().isEmpty() ? figure(attempt) : attempt.problem();
  }

  private String figure(Attempt attempt) {
    String value = goal.format(attempt.value());
    return base.value() > 0 && !Double.isNaN(attempt.value())
        ? value + " (" + Format.signedPercent(attempt.value() / base.value() - 1) + ")"
        : value;
  }

  private String limit(Attempt attempt) {
    return advice.limit(attempt).map(limit -> Names.of(limit.resource())).orElse("unknown");
  }

  private String costs(Attempt attempt) {
    return advice.costs(attempt).stream()
        .map(
            cost ->
                "%s from %s to %s"
                    .formatted(
                        new Metric(cost.what()).label(),
                        amount(cost, cost.before()),
                        amount(cost, cost.after())))
        .collect(Collectors.joining("; "));
  }

  private static String amount(Cost cost, double value) {
    if (cost.unit() != StatUnit.BYTES) {
      return new Metric(cost.what()).format(value);
    }
    return value >= 1 << 20
        ? Format.digits(value / (1 << 20)) + " MiB"
        : value >= 1 << 10
            ? Format.digits(value / (1 << 10)) + " KiB"
            : Format.digits(value) + " B";
  }
}
