package org.hcasim.lab.study.sweep;

import com.google.common.hash.Hashing;
import com.google.common.math.IntMath;
import com.google.common.util.concurrent.Uninterruptibles;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import org.hcasim.core.BadInputException;
import org.hcasim.core.Format;
import org.hcasim.core.param.Names;
import org.hcasim.core.param.TextInput;
import org.hcasim.lab.output.FileKind;
import org.hcasim.lab.output.OutputFiles;
import org.jspecify.annotations.Nullable;

/**
 * Runs the missing points of a sweep as a Slurm job array, and waits for them.
 *
 * @param taskCommand runs a task, once the path of its {@link SlurmBatch} is added
 * @param sbatchOptions the user's, passed on as they are
 * @param pointsPerTask null for the default
 * @param tasksAtOnce null for no limit
 */
public record SlurmSweep(
    List<String> taskCommand,
    List<String> sbatchOptions,
    @Nullable Integer pointsPerTask,
    @Nullable Integer tasksAtOnce) {
  /** Slurm's default MaxArraySize allows indices up to 1000. */
  private static final int MAX_TASKS = 1000;

  private static final int USUAL_TASKS = 100;

  /** Each task has to start a JVM and warm it up, so it should run several points. */
  private static final int FEWEST_POINTS_PER_TASK = 4;

  private static final Duration FIRST_POLL = Duration.ofMillis(500);
  private static final Duration SLOWEST_POLL = Duration.ofSeconds(30);

  /**
   * It takes the command as its arguments, so the shell never parses anything that a user typed.
   * Under SBATCH_EXPORT=NONE a task has no locale, and Java could not read a path that is not
   * ASCII.
   */
  private static final String SCRIPT = "#!/bin/sh\nexport LANG=\"${LANG:-C.UTF-8}\"\nexec \"$@\"\n";

  public SlurmSweep {
    if (pointsPerTask != null && pointsPerTask < 1) {
      throw new BadInputException("--points-per-task must be at least 1");
    }
    for (String option : sbatchOptions) {
      if (!option.matches("(?s)-(-[a-z]|[a-zA-Z]).+")) {
        throw new BadInputException(
            "--sbatch takes one option with its value, such as --sbatch=--time=30, not "
                + Names.quote(option));
      }
      if (option.matches("(?s)(-a|--arr|--wrap).*")) {
        throw new BadInputException(
            "--sbatch "
                + Names.quote(option)
                + ": hcasim makes the array itself; shape it with --points-per-task and --jobs");
      }
    }
  }

  /**
   * Returns once no point is missing.
   *
   * @param notices takes a sentence at each step
   */
  public void run(Sweep sweep, Consumer<String> notices, DoubleConsumer progress) {
    Path folder = sweep.folder().toAbsolutePath().resolve("slurm");
    Path lastJob = folder.resolve("last-job");
    FileKind.SLURM_JOB.checkReplaceable(lastJob);
    List<Integer> missing = sweep.missing();
    if (!missing.isEmpty() && Files.exists(lastJob)) {
      String handle = TextInput.read(lastJob).strip();
      SlurmJob earlier = new SlurmJob(handle);
      if (SlurmJob.isHandle(handle) && earlier.isActive()) {
        notices.accept(
            "Slurm job " + earlier.id() + " still works on this folder; waiting for it.");
        missing = await(earlier, sweep, missing, progress);
      }
    }
    if (missing.isEmpty()) {
      return;
    }
    int perTask = pointsPerTask(missing.size());
    int tasks = IntMath.divide(missing.size(), perTask, RoundingMode.CEILING);
    SlurmJob job = submit(folder, SlurmBatch.text(sweep, missing, perTask), tasks);
    OutputFiles.write(lastJob, FileKind.SLURM_JOB, job.handle() + "\n");
    notices.accept(
        "Slurm job "
            + job.id()
            + " runs "
            + Format.count(missing.size(), "point")
            + " in "
            + Format.count(tasks, "task")
            + ". It goes on after Ctrl-C, and the same command takes it up again.");
    missing = await(job, sweep, missing, progress);
    if (!missing.isEmpty()) {
      throw Sweep.couldNotFinish(
          "Slurm job "
              + job.id()
              + " ended without "
              + Format.count(missing.size(), "point")
              + ". Its logs are in "
              + folder
              + "; the same command submits only what is missing.");
    }
  }

  private int pointsPerTask(int points) {
    if (pointsPerTask == null) {
      return Math.max(
          FEWEST_POINTS_PER_TASK, IntMath.divide(points, USUAL_TASKS, RoundingMode.CEILING));
    }
    int fewest = IntMath.divide(points, MAX_TASKS, RoundingMode.CEILING);
    if (pointsPerTask < fewest) {
      throw new BadInputException(
          "--points-per-task must be at least "
              + fewest
              + ", to stay within "
              + MAX_TASKS
              + " tasks");
    }
    return pointsPerTask;
  }

  private SlurmJob submit(Path folder, String batch, int tasks) {
    // Named by its content, so that a later submission cannot change what a waiting task reads.
    Path batchFile =
        folder.resolve(
            "batch-" + Hashing.farmHashFingerprint64().hashUnencodedChars(batch) + ".json");
    Path script = folder.resolve("task.sh");
    OutputFiles.replace(batchFile, batch);
    OutputFiles.write(script, FileKind.SLURM_SCRIPT, SCRIPT);
    List<String> arguments = new ArrayList<>();
    arguments.add("--job-name=hcasim-sweep");
    arguments.add("--output=" + folder.toString().replace("%", "%%") + "/%A_%a.log");
    arguments.addAll(sbatchOptions);
    arguments.add("--array=0-" + (tasks - 1) + (tasksAtOnce == null ? "" : "%" + tasksAtOnce));
    arguments.add(script.toString());
    arguments.addAll(taskCommand);
    arguments.add(batchFile.toString());
    return SlurmJob.submit(arguments);
  }

  /** Waits until the points are saved or the job has ended, and returns those still missing. */
  private static List<Integer> await(
      SlurmJob job, Sweep sweep, List<Integer> points, DoubleConsumer progress) {
    List<Integer> missing = points;
    Duration pause = FIRST_POLL;
    for (boolean active = true; active && !missing.isEmpty(); ) {
      Uninterruptibles.sleepUninterruptibly(pause);
      // Clusters ask that squeue be called sparingly.
      pause = pause.compareTo(SLOWEST_POLL) < 0 ? pause.plus(pause.dividedBy(8)) : pause;
      active = job.isActive();
      missing = missing.stream().filter(sweep::isMissing).toList();
      progress.accept(1 - missing.size() / (double) points.size());
    }
    return missing;
  }
}
