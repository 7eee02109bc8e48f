package org.hcasim.lab.workload.program.real;

import com.google.common.io.ByteStreams;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import org.hcasim.core.Time;
import org.hcasim.exec.process.Ending;
import org.hcasim.exec.process.Program;
import org.hcasim.lab.result.workload.ProgramResult;

/**
 * A program of a workload, as results and findings show it.
 *
 * @param fileStem the name of its output files, without their endings
 */
record StartedProgram(Program program, boolean isDaemon, String fileStem) {

  /** Such as {@code ib_write_bw on client}. */
  String name() {
    return program.launch().words().get(0) + " on " + program.launch().host().name();
  }

  boolean hasEnded() {
    return program.ending().isPresent();
  }

  Optional<Ending> failure() {
    return program.ending().filter(ending -> ending.exitStatus() != 0);
  }

  String output() {
    return read(program.outputFile());
  }

  String errors() {
    return read(program.errorFile());
  }

  ProgramResult result() {
    Ending ending = program.ending().orElse(null);
    return new ProgramResult(
        program.launch().host().name(),
        String.join(" ", program.launch().words()),
        ending == null ? null : ending.exitStatus(),
        ending == null ? null : Time.toNs(ending.timePs()),
        fileStem + ".stdout",
        fileStem + ".stderr");
  }

  private static String read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = ByteStreams.limit(in, (long) Program.MAX_OUTPUT_MIB << 20).readAllBytes();
      return new String(bytes, StandardCharsets.UTF_8);
    } catch (NoSuchFileException neverStarted) {
      return "";
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
