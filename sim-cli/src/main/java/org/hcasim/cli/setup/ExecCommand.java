package org.hcasim.cli.setup;

import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.hcasim.cli.common.Subcommand;
import org.hcasim.core.BadInputException;
import org.hcasim.lab.exec.Exec;
import org.hcasim.lab.exec.TypedCommand;
import org.hcasim.lab.output.FileKind;
import org.hcasim.lab.output.OutputFiles;
import org.hcasim.lab.output.OutputFiles.Content;
import org.hcasim.lab.output.OutputFolder;
import org.hcasim.lab.output.OutputFolder.Entry;
import org.hcasim.lab.output.PrintedFiles;
import org.hcasim.lab.report.run.RunPage;
import org.hcasim.lab.report.run.Summary;
import org.hcasim.lab.result.Judgement;
import org.hcasim.lab.result.Result;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "exec",
    description = {
      "Run real RDMA programs on simulated hardware, in simulated time.",
      "The client's output is printed as it comes. The server's, and then hcasim's stages and"
          + " verdict, follow on standard error."
    },
    footer = {
      "%nExample:",
      "  hcasim exec --link ib:200 --server 'ib_write_bw' --client 'ib_write_bw server'"
    })
@SuppressWarnings("NullAway.Init")
public final class ExecCommand extends Subcommand {
  @Mixin SetupArguments setup;

  @Option(
      names = "--server",
      paramLabel = "COMMAND",
      description = "The command for the host named server, which starts first. No shell reads it.")
  @Nullable String server;

  @Option(
      names = "--client",
      required = true,
      paramLabel = "COMMAND",
      description = "The command for the host named client.")
  String client;

  @Option(
      names = "--daemon",
      description = "The server never exits by itself. Kill it once the client has exited.")
  boolean daemon;

  @Option(
      names = "--time-limit",
      paramLabel = "TIME",
      description = "The simulated time after which the run ends. Default: 60s.")
  @Nullable String timeLimit;

  @Option(
      names = "--real-time-limit",
      paramLabel = "TIME",
      description = "The real time for which a program may compute without a call. Default: 20s.")
  @Nullable String realTimeLimit;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Also write the result, its report and the programs' output to this folder.")
  @Nullable Path outFolder;

  @Option(names = "--json", description = "Print result.json in place of the client's output.")
  boolean json;

  @Option(
      names = "--emit-scenario",
      paramLabel = "FILE",
      description = "Also write this run as a scenario, for sweep and tune.")
  @Nullable Path scenarioFile;

  @Override
  public Integer call() {
    Exec exec = new Exec(setup.read(this::notice), request());
    OutputFolder folder =
        outFolder == null ? null : new OutputFolder(outFolder, List.of(Entry.RESULT));
    PrintedFiles printed =
        outFolder == null ? null : new PrintedFiles(outFolder, List.of(Exec.WORKLOAD));
    if (scenarioFile != null) {
      emit(exec, scenarioFile);
    }

    Result result = exec.run(json ? new PrintWriter(Writer.nullWriter()) : out(), err());
    Judgement judgement = Judgement.of(result, List.of());
    if (json) {
      out().print(result.text());
      out().flush();
    }
    err().print(json ? Summary.ofMisses(judgement) : "\n" + Summary.of(result, judgement));
    if (folder != null && printed != null) {
      folder.write(
          Map.of(
              Entry.RESULT, Content.of(result.text()),
              Entry.PAGE, Content.of(RunPage.html(result, judgement))),
          this::notice);
      printed.write(result.printed());
      err().println("\nWritten to " + folder);
    }
    err().flush();
    return judgement.exitStatus();
  }

  private void emit(Exec exec, Path file) {
    Path folder = file.toAbsolutePath().normalize().resolveSibling("");
    OutputFiles.write(file, FileKind.NEAREST_SCENARIO, exec.scenarioText(folder));
    if (!folder.equals(Path.of("").toAbsolutePath())) {
      err()
          .println(
              "hcasim: the scenario's programs will run in its folder, so change any relative path among their arguments.");
    }
  }

  private Exec.Request request() {
    if (daemon && server == null) {
      throw new BadInputException("--daemon is about the server; give --server too");
    }
    return new Exec.Request(
        server == null ? null : TypedCommand.parse(server, "--server"),
        TypedCommand.parse(client, "--client"),
        daemon,
        timeLimit,
        realTimeLimit);
  }
}
