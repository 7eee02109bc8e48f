package org.hcasim.cli.catalog;

import org.hcasim.cli.common.Subcommand;
import org.hcasim.core.param.JsonText;
import org.hcasim.lab.catalog.ScenarioSchema;
import org.hcasim.lab.output.ExitStatus;
import picocli.CommandLine.Command;

@Command(
    name = "schema",
    description = "Print the JSON Schema of a scenario, for completion in an editor.",
    footer = {
      "%nExample:",
      "  hcasim schema > hcasim.schema.json",
      "%nThen begin a scenario with \"$schema\": \"hcasim.schema.json\"."
    })
public final class SchemaCommand extends Subcommand {

  @Override
  public Integer call() {
    out().print(JsonText.pretty(ScenarioSchema.json()));
    return ExitStatus.DONE;
  }
}
