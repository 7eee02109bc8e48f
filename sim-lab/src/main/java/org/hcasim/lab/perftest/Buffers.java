package org.hcasim.lab.perftest;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.TextNode;
import java.util.List;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.Names;
import org.hcasim.core.param.Params;
import org.hcasim.hca.host.route.GpuPath;
import org.hcasim.lab.perftest.command.Command;
import org.hcasim.lab.workload.spec.MemoryKind;
import org.jspecify.annotations.Nullable;

/** Where the two processes keep their payload, as far as the setup says. */
public record Buffers(End client, End server) {
  static final Buffers UNSTATED = new Buffers(new End(null, null), new End(null, null));

  /** Without a memory, the command's flags decide between local memory and a GPU's. */
  public record End(@Nullable MemoryKind memory, @Nullable GpuPath gpuPath) {
    MemoryKind memoryFor(Command command) {
      return requireNonNullElse(memory, command.usesGpu() ? MemoryKind.GPU : MemoryKind.LOCAL);
    }

    public boolean crossesSockets() {
      return memory == MemoryKind.FAR || (memory == MemoryKind.GPU && gpuPath == GpuPath.SYS);
    }

    private End over(End below) {
      return new End(
          memory == null ? below.memory : memory, gpuPath == null ? below.gpuPath : gpuPath);
    }
  }

  /**
   * Reads {@code --memory} and {@code --gpu-path}: each is one word, or the client's and the
   * server's with a comma between.
   */
  public static Buffers parse(@Nullable String memory, @Nullable String gpuPath) {
    return new Buffers(
        new End(
            word(MemoryKind.class, "--memory", memory, 0),
            word(GpuPath.class, "--gpu-path", gpuPath, 0)),
        new End(
            word(MemoryKind.class, "--memory", memory, 1),
            word(GpuPath.class, "--gpu-path", gpuPath, 1)));
  }

  /** The client's, then the server's. */
  public List<End> ends() {
    return List.of(client, server);
  }

  public List<MemoryKind> memoriesFor(Command command) {
    return List.of(client.memoryFor(command), server.memoryFor(command));
  }

  Buffers over(Buffers below) {
    return new Buffers(client.over(below.client), server.over(below.server));
  }

  private static <E> @Nullable E word(
      Class<E> type, String option, @Nullable String text, int end) {
    if (text == null) {
      return null;
    }
    String[] words = text.split(",", -1);
    if (words.length > 2) {
      throw new BadInputException(
          option
              + ": expected one value, or the client's and the server's, not "
              + Names.quote(text));
    }
    return Params.bind(
        type, Input.of(TextNode.valueOf(words[Math.min(end, words.length - 1)]), option));
  }
}
