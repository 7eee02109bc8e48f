package org.hcasim.lab.output;

import com.google.common.io.ByteStreams;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.TextInput;

/**
 * The kinds of file that hcasim writes, each known by how it begins. A file is replaced or deleted
 * only if it is of the kind expected under its name, so a mistyped path costs the user nothing.
 */
public enum FileKind {
  RESULT("a result", "\\A\\{\\s*\"format\": ?\\d+,\\s*\"outcome\""),
  LATENCY_LOG("a latency log", "(?m)^#Values are nanoseconds; Interval_Max is microseconds"),
  TIMELINE("a timeline", "\\A\\{\"displayTimeUnit\":\"ns\",\"otherData\":\\{\"coverage\""),
  CAPTURE("a capture", "(?s)\\A\\n\\r\\r\\n.{24}hcasim"),
  WATCHED_LINKS("a table of watched links", "\\Alink,time_ns,gbps,queue_bytes,"),
  WATCHED_FLOWS("a table of watched flows", "\\Aworkload,from,to,qpn,time_ns,gbps\\R"),
  PAGE("a report page", "<title>[^<]* - hcasim [^<]*</title>"),
  SWEEP_RUNS("a table of runs", "\\A.*,outcome,(simulated_ns|reason),"),
  SWEEP_MEANS("a table of means", "\\A(.*,)?completed_runs(,simulated_ns,|\\R)"),
  TUNING("a tuning", "(?s)\\A\\{\\s*(\"format\": ?\\d+,\\s*)?\"best\":.*\"cut_short\""),
  TUNING_RUNS("a table of tried settings", "\\A.*,best,qualifies,on_front,outcome,"),
  ADVICE("advice", "\\A\\{\\s*\"format\": ?\\d+,\\s*\"goal\""),
  JUNIT("a JUnit report", "<testsuite name=\"hcasim check\""),
  CALIBRATION("a calibration", "(?s)\\A\\{\\s*\"format\":.*\"notes\": ?\\[.*\"Fitted to "),
  NEAREST_SCENARIO("a scenario", "\"description\": ?\"Nearest to: "),
  PERFTEST_JSON("perftest's JSON", "\\A\\{\\s*\"(test_info|results)\": ?\\{"),
  SLURM_SCRIPT("a task script", "\\A#!/bin/sh\n(export LANG=.*\n)?exec \"\\$@\"\n\\z"),
  SLURM_JOB("a job's number", "\\A\\d+(;\\S+)?\n\\z");

  private static final int HEAD_BYTES = 1 << 16;

  private final String noun;
  private final String signature;

  FileKind(String noun, String signature) {
    this.noun = noun;
    this.signature = signature;
  }

  /** Whether the file exists and is of this kind. One that cannot be read is of no kind. */
  boolean describes(Path file) {
    if (!Files.isRegularFile(file)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(file)) {
      String head =
          this == CAPTURE
              ? new String(in.readNBytes(HEAD_BYTES), StandardCharsets.ISO_8859_1)
              : TextInput.read(ByteStreams.limit(in, HEAD_BYTES), file.toString());
      return Pattern.compile(signature).matcher(head).find();
    } catch (IOException | BadInputException unreadable) {
      return false;
    }
  }

  /** Refuses a path that cannot be written, or holds anything but an empty file or this kind. */
  public void checkReplaceable(Path file) {
    OutputFiles.checkFolder(file.resolveSibling(""));
    boolean empty = Files.isRegularFile(file) && file.toFile().length() == 0;
    if (Files.exists(file) && !empty && !describes(file)) {
      throw new BadInputException(
          "will not replace "
              + file
              + ": it is not "
              + noun
              + " that hcasim wrote, or another program has changed it. Move it, or write somewhere else.");
    }
  }
}
