package org.hcasim.cli;

import org.hcasim.core.param.JsonText;
import org.hcasim.lab.catalog.ScenarioSchema;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "schema",
    description = "Print the JSON Schema of a scenario, for completion in an editor.",
    footer = {
      "%nExample:",
      "  hcasim schema > hcasim.schema.json",
      "%nThen begin a scenario with \"$schema\": \"hcasim.schema.json\"."
    })
@SuppressWarnings("NullAway.Init")
final class SchemaCommand implements Runnable {
  @Spec CommandSpec spec;

  @Override
  public void run() {
    spec.commandLine().getOut().print(JsonText.pretty(ScenarioSchema.json()));
  }
}
