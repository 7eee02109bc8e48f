package org.hcasim.cli;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ObjectArrays;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.hcasim.cli.catalog.AdaptersCommand;
import org.hcasim.cli.catalog.CompletionCommand;
import org.hcasim.cli.catalog.ExamplesCommand;
import org.hcasim.cli.catalog.SchemaCommand;
import org.hcasim.cli.inspect.DecodeCommand;
import org.hcasim.cli.inspect.ImportCommand;
import org.hcasim.cli.inspect.InspectCommand;
import org.hcasim.cli.run.RunCommand;
import org.hcasim.cli.setup.CalibrateCommand;
import org.hcasim.cli.setup.ExecCommand;
import org.hcasim.cli.setup.NcclCommand;
import org.hcasim.cli.setup.PerftestCommand;
import org.hcasim.cli.setup.ValidateCommand;
import org.hcasim.cli.study.AdviseCommand;
import org.hcasim.cli.study.CheckCommand;
import org.hcasim.cli.study.CompareCommand;
import org.hcasim.cli.study.SweepCommand;
import org.hcasim.cli.study.SweepTaskCommand;
import org.hcasim.cli.study.TuneCommand;
import picocli.CommandLine;

/**
 * The entry point. Registering a command with picocli takes start-up time, so only the command that
 * was named is registered.
 */
public final class Main {
  /** In the order of {@code --help}. */
  static final ImmutableMap<String, Class<?>> COMMANDS =
      ImmutableMap.<String, Class<?>>builder()
          .put("run", RunCommand.class)
          .put("advise", AdviseCommand.class)
          .put("sweep", SweepCommand.class)
          .put(SweepTaskCommand.NAME, SweepTaskCommand.class)
          .put("tune", TuneCommand.class)
          .put("compare", CompareCommand.class)
          .put("check", CheckCommand.class)
          .put("perftest", PerftestCommand.class)
          .put("nccl", NcclCommand.class)
          .put("exec", ExecCommand.class)
          .put("import", ImportCommand.class)
          .put("calibrate", CalibrateCommand.class)
          .put("validate", ValidateCommand.class)
          .put("inspect", InspectCommand.class)
          .put("decode", DecodeCommand.class)
          .put("adapters", AdaptersCommand.class)
          .put("examples", ExamplesCommand.class)
          .put("schema", SchemaCommand.class)
          .put("completion", CompletionCommand.class)
          .buildOrThrow();

  /** Wide enough that no example is wrapped, since a wrapped one cannot be pasted. */
  private static final int HELP_COLUMNS = 100;

  private Main() {}

  public static void main(String[] args) {
    // picocli would otherwise look for Groovy, and load converters that no option here needs.
    System.setProperty("picocli.disable.closures", "true");
    System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
    System.exit(execute(writer(FileDescriptor.out), writer(FileDescriptor.err), args));
  }

  /** Runs one command line, and returns its exit status. */
  static int execute(PrintWriter out, PrintWriter err, String... args) {
    if (args.length > 0 && args[0].equals("help")) {
      String[] command = Arrays.copyOfRange(args, 1, args.length);
      return execute(out, err, ObjectArrays.concat(command, "--help"));
    }
    CommandLine line = new CommandLine(new RootCommand());
    String named = args.length == 0 ? "" : args[0];
    boolean needsAll = !COMMANDS.containsKey(named) || named.equals("completion");
    COMMANDS.forEach(
        (name, command) -> {
          if (needsAll || name.equals(named)) {
            line.addSubcommand(name, command);
          }
        });
    line.setOut(out)
        .setErr(err)
        .setExpandAtFiles(false)
        .setUsageHelpWidth(HELP_COLUMNS)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setParameterExceptionHandler((problem, unused) -> Failures.reportUsage(problem, err))
        .setExecutionExceptionHandler((problem, unused, parsed) -> Failures.report(problem, err));
    try {
      return Failures.checkOutput(line.execute(args), out, err);
    } catch (OutOfMemoryError e) {
      return Failures.report(e, err);
    } finally {
      err.flush();
    }
  }

  private static PrintWriter writer(FileDescriptor stream) {
    return new PrintWriter(new FileOutputStream(stream), true, StandardCharsets.UTF_8);
  }
}
