package org.hcasim.cli.catalog;

import org.hcasim.cli.common.Subcommand;
import org.hcasim.lab.catalog.Examples;
import org.hcasim.lab.output.Columns;
import org.hcasim.lab.output.ExitStatus;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "examples",
    description = "List the bundled scenarios, or print one.",
    footer = {"%nExample:", "  hcasim examples write-bw > my-study.json"})
public final class ExamplesCommand extends Subcommand {

  @Parameters(arity = "0..1", paramLabel = "NAME", description = "The example to print.")
  @Nullable String name;

  @Override
  public Integer call() {
    Examples examples = new Examples();
    if (name == null) {
      Columns table = new Columns();
      examples.descriptions().forEach(table::add);
      out().print(table);
    } else {
      String text = examples.text(name);
      out().print(text);
      for (String file : examples.descriptions().keySet()) {
        if (!examples.has(file) && text.contains('"' + file + '"')) {
          notice(
              "this example reads a file beside it; save that too, with hcasim examples "
                  + file
                  + " > "
                  + file);
        }
      }
    }
    return ExitStatus.DONE;
  }
}
