package org.hcasim.cli.catalog;

import org.hcasim.cli.common.Subcommand;
import org.hcasim.lab.output.ExitStatus;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
    name = "completion",
    description = "Print a script that completes commands and flags in bash and zsh.",
    footer = {"%nExample:", "  source <(hcasim completion)"})
public final class CompletionCommand extends Subcommand {

  @Override
  public Integer call() {
    out().print(AutoComplete.bash("hcasim", spec.root().commandLine()));
    return ExitStatus.DONE;
  }
}
