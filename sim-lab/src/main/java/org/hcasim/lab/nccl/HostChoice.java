package org.hcasim.lab.nccl;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.MultimapBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.Names;
import org.hcasim.lab.cluster.HostSelector;
import org.hcasim.lab.cluster.HostSelector.Span;
import org.hcasim.lab.scenario.HostGroup;
import org.hcasim.lab.scenario.HostLabel;
import org.hcasim.lab.scenario.Scenario;

/** Reads {@code --hosts}: hosts as a workload's {@code from} names them, or their labels. */
final class HostChoice {
  private static final Splitter OUTSIDE_BRACKETS =
      Splitter.on(Pattern.compile("[,\\s](?![\\d,\\s-]*+])")).trimResults().omitEmptyStrings();
  private static final Pattern RANGES = Pattern.compile("([^\\[\\]]*+)\\[(\\d++)[^]]*+]");

  private record Labelled(String group, int index) {}

  private final Scenario scenario;
  private final ListMultimap<String, Labelled> byLabel =
      MultimapBuilder.linkedHashKeys().arrayListValues().build();

  HostChoice(Scenario scenario) {
    this.scenario = scenario;
    for (HostGroup group : scenario.hosts().values()) {
      List<HostLabel> labels = requireNonNullElse(group.spec().labels(), List.of());
      for (int i = 0; i < labels.size(); i++) {
        byLabel.put(labels.get(i).host(), new Labelled(group.name(), i));
      }
    }
  }

  /** A label comes first, since {@code node[01-04]} may be the user's own names. */
  HostSelector named(String text) {
    List<String> words = OUTSIDE_BRACKETS.splitToList(text);
    if (words.isEmpty()) {
      throw new BadInputException("expected hosts, such as node[0-7] or gpu[01-08]");
    }
    String stem = words.get(0).split("\\[", 2)[0];
    List<String> labels = new ArrayList<>();
    words.forEach(word -> expand(word, labels));
    boolean ofGroup =
        !byLabel.keySet().containsAll(labels)
            && (byLabel.isEmpty() || Names.match(stem, scenario.hosts().keySet()) != null);
    if (ofGroup && words.size() > 1) {
      throw new BadInputException(
          "not all of these are labels; give one group's hosts in one list, as in node[0,2-5]");
    }
    HostSelector chosen = ofGroup ? HostSelector.parse(words.get(0)) : labelled(labels);
    chosen.indices(Maps.transformValues(scenario.hosts(), group -> group.spec().count()));
    return new HostSelector(chosen.groupIn(scenario.hosts().keySet()), chosen.spans());
  }

  /** As Slurm writes them: {@code gpu[08-10]} is gpu08, gpu09 and gpu10. */
  private static void expand(String word, List<String> labels) {
    Matcher ranges = RANGES.matcher(word);
    if (!ranges.matches()) {
      labels.add(word);
      return;
    }
    String digits = ranges.group(2);
    int width = digits.startsWith("0") ? digits.length() : 1;
    for (Span span : HostSelector.parse(word).spans()) {
      for (int number = span.first(); number <= span.last(); number++) {
        labels.add(ranges.group(1) + Strings.padStart(Integer.toString(number), width, '0'));
        if (labels.size() > Nodes.MAX_NODES) {
          throw new BadInputException("a test has at most " + Nodes.MAX_NODES + " nodes");
        }
      }
    }
  }

  private HostSelector labelled(List<String> labels) {
    List<Span> spans = new ArrayList<>();
    String group = hostOf(labels.get(0)).group();
    for (String label : labels) {
      Labelled host = hostOf(label);
      if (!host.group().equals(group)) {
        throw new BadInputException(
            "the nodes of a test are of one group, but %s is in %s and %s in %s"
                .formatted(Names.quote(labels.get(0)), group, Names.quote(label), host.group()));
      }
      spans.add(new Span(host.index(), host.index()));
    }
    return new HostSelector(group, spans);
  }

  private Labelled hostOf(String label) {
    List<Labelled> hosts = byLabel.get(label);
    if (hosts.isEmpty()) {
      throw new BadInputException(Names.unknown("host", label, byLabel.keySet()));
    } else if (hosts.size() > 1) {
      throw new BadInputException(
          "%s hosts have the label %s; pick by number, as in %s[%s]"
              .formatted(
                  hosts.size(), Names.quote(label), hosts.get(0).group(), hosts.get(0).index()));
    }
    return hosts.get(0);
  }
}
