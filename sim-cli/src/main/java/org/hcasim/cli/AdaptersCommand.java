package org.hcasim.cli;

import java.io.PrintWriter;
import org.hcasim.core.param.JsonText;
import org.hcasim.hca.profile.Profile;
import org.hcasim.hca.profile.Profiles;
import org.hcasim.lab.catalog.AdapterCatalog;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "adapters",
    description = "List the adapter profiles, or show one with the source of each number.",
    footer = {
      "%nExample:",
      "  hcasim adapters connectx-6",
      "  hcasim adapters connectx-6 --json > my-adapter.json"
    })
@SuppressWarnings("NullAway.Init")
final class AdaptersCommand implements Runnable {
  @Spec CommandSpec spec;

  @Parameters(
      arity = "0..1",
      paramLabel = "NAME",
      description = "A profile's name, or a profile file.")
  @Nullable String name;

  @Option(
      names = "--json",
      description = "Print each as a profile file, to edit into a new adapter.")
  boolean json;

  @Override
  public void run() {
    PrintWriter out = spec.commandLine().getOut();
    if (name == null) {
      out.print(json ? JsonText.pretty(AdapterCatalog.listJson()) : AdapterCatalog.listText());
    } else {
      Profile profile = Profiles.named(name);
      out.print(
          json ? JsonText.pretty(AdapterCatalog.json(profile)) : AdapterCatalog.text(profile));
    }
  }
}
