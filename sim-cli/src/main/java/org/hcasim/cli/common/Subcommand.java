package org.hcasim.cli.common;

import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command of hcasim. {@link #call} returns its exit status. */
public abstract class Subcommand implements Callable<Integer> {
  /** Set by picocli. */
  @SuppressWarnings("NullAway.Init")
  @Spec
  public CommandSpec spec;

  public final PrintWriter out() {
    return spec.commandLine().getOut();
  }

  public final PrintWriter err() {
    return spec.commandLine().getErr();
  }

  /** Tells the user something on standard error, so that the output can still be piped. */
  public final void notice(String sentence) {
    err().println("hcasim: " + sentence);
  }
}
