package org.hcasim.cli;

import org.hcasim.lab.catalog.Examples;
import org.hcasim.lab.result.Columns;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "examples",
    description = "List the bundled scenarios, or print one.",
    footer = {"%nExample:", "  hcasim examples write-bw > my-study.json"})
@SuppressWarnings("NullAway.Init")
final class ExamplesCommand implements Runnable {
  @Spec CommandSpec spec;

  @Parameters(arity = "0..1", paramLabel = "NAME", description = "The example to print.")
  @Nullable String name;

  @Override
  public void run() {
    Examples examples = new Examples();
    if (name == null) {
      Columns table = new Columns();
      examples.descriptions().forEach(table::add);
      spec.commandLine().getOut().print(table);
    } else {
      String text = examples.text(name);
      spec.commandLine().getOut().print(text);
      for (String file : examples.descriptions().keySet()) {
        if (!examples.has(file) && text.contains('"' + file + '"')) {
          spec.commandLine()
              .getErr()
              .println(
                  "hcasim: this example reads a file beside it; save that too, with hcasim examples "
                      + file
                      + " > "
                      + file);
        }
      }
    }
  }
}
