package org.hcasim.cli.common;

import java.util.function.DoubleConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/**
 * A progress bar on standard error, drawn only on a terminal and only if the work takes a while.
 */
public final class Progress implements DoubleConsumer, AutoCloseable {
  private static final long QUIET_NS = 700_000_000;
  private static final int STEPS = 100;
  private static final int REDRAW_MS = 200;

  private final String task;
  private final long startNs = System.nanoTime();

  @SuppressWarnings("SystemConsoleNull")
  private final boolean onTerminal = System.console() != null;

  private @Nullable ProgressBar bar;

  public Progress(String task) {
    this.task = task;
  }

  /** Takes the share of the work that is done, from 0 to 1, from any thread. */
  @Override
  public synchronized void accept(double done) {
    if (bar == null && onTerminal && System.nanoTime() - startNs > QUIET_NS) {
      bar =
          new ProgressBarBuilder()
              .setTaskName(task)
              .setInitialMax(STEPS)
              .setStyle(ProgressBarStyle.ASCII)
              .setUpdateIntervalMillis(REDRAW_MS)
              .clearDisplayOnFinish()
              .build();
    }
    if (bar != null) {
      bar.stepTo((long) (done * STEPS));
    }
  }

  @Override
  public synchronized void close() {
    if (bar != null) {
      bar.close();
    }
  }
}
