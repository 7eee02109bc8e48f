package org.hcasim.cli.inspect;

import java.nio.file.Path;
import java.util.List;
import org.hcasim.cli.common.Subcommand;
import org.hcasim.lab.importer.Importer;
import org.hcasim.lab.importer.Importer.ImportedScenario;
import org.hcasim.lab.output.ExitStatus;
import org.hcasim.lab.paste.InputText;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "import",
    sortOptions = false,
    description = "Print a scenario of your machine or fabric, from the output of its own tools.",
    footer = {
      "%nExample:",
      "  (ibv_devinfo -v; sudo lspci -vv; nvidia-smi topo -m) > machine.txt",
      "  hcasim import machine.txt --device mlx5_0 > machine.json"
    })
public final class ImportCommand extends Subcommand {

  @Parameters(
      arity = "0..*",
      paramLabel = "FILE",
      description =
          "The output of ibv_devinfo -v, ibstat, lspci -vv, nvidia-smi topo -m or ibnetdiscover, in any mix."
              + " Default: standard input.")
  @Nullable List<Path> files;

  @Option(
      names = "--device",
      paramLabel = "NAME",
      split = ",",
      description =
          "One adapter of several: mlx5_0, mlx4_0:2 for a port, a PCI address, or NIC3."
              + " If the tools' lists cannot be matched, its name in each: mlx5_0,1a:00.0.")
  @Nullable List<String> devices;

  @Option(
      names = "--adapter",
      paramLabel = "NAME",
      description =
          "The profile, by name or file, of an adapter that the text does not name or that has none.")
  @Nullable String adapter;

  @Override
  public Integer call() {
    Importer importer = new Importer(devices == null ? List.of() : devices, adapter);
    for (Path file : files == null ? List.of(Path.of("-")) : files) {
      InputText input = InputText.read(file);
      importer.add(input.source(), input.text());
    }
    ImportedScenario scenario = importer.finish();
    scenario.warnings().forEach(this::notice);
    out().print(scenario.text());
    return ExitStatus.DONE;
  }
}
