package org.hcasim.cli.catalog;

import org.hcasim.cli.common.Subcommand;
import org.hcasim.core.param.JsonText;
import org.hcasim.hca.profile.Profile;
import org.hcasim.hca.profile.Profiles;
import org.hcasim.lab.catalog.AdapterCatalog;
import org.hcasim.lab.output.ExitStatus;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "adapters",
    description = "List the adapter profiles, or show one with the source of each number.",
    footer = {
      "%nExample:",
      "  hcasim adapters connectx-6",
      "  hcasim adapters connectx-6 --json > my-adapter.json"
    })
public final class AdaptersCommand extends Subcommand {

  @Parameters(
      arity = "0..1",
      paramLabel = "NAME",
      description = "A profile's name, or a profile file.")
  @Nullable String name;

  @Option(
      names = "--json",
      description =
          "Print JSON in the form of a profile file, which you can edit into a new adapter.")
  boolean json;

  @Override
  public Integer call() {
    if (name == null) {
      out().print(json ? JsonText.pretty(AdapterCatalog.listJson()) : AdapterCatalog.listText());
    } else {
      Profile profile = Profiles.named(name);
      out()
          .print(
              json ? JsonText.pretty(AdapterCatalog.json(profile)) : AdapterCatalog.text(profile));
    }
    return ExitStatus.DONE;
  }
}
