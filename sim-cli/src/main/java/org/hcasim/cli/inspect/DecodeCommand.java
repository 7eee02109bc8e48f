package org.hcasim.cli.inspect;

import java.nio.file.Path;
import org.hcasim.cli.common.Subcommand;
import org.hcasim.core.param.JsonReader;
import org.hcasim.core.param.JsonText;
import org.hcasim.hca.inspect.script.ScriptValues;
import org.hcasim.hca.verbs.Opcode;
import org.hcasim.hca.verbs.QpType;
import org.hcasim.lab.decode.DecodedLog;
import org.hcasim.lab.decode.Decoder;
import org.hcasim.lab.decode.Descriptor;
import org.hcasim.lab.decode.LogDecoder;
import org.hcasim.lab.output.ExitStatus;
import org.hcasim.lab.paste.InputText;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "decode",
    sortOptions = false,
    description = "Explain the failed completions, and the CQE or WQE dumps, in a log.",
    footer = {"%nExample:", "  dmesg | hcasim decode"})
public final class DecodeCommand extends Subcommand {

  @Parameters(
      arity = "0..1",
      paramLabel = "FILE",
      description = "The log. Default: standard input.")
  @Nullable Path file;

  @Option(
      names = "--family",
      paramLabel = "F",
      description =
          "tavor, arbel, mlx5 or bnxt_re; or an adapter, such as connectx-5, for its family."
              + " Default: taken from the log.")
  @Nullable String family;

  @Option(
      names = "--as",
      paramLabel = "KIND",
      description =
          "What a dump holds: cqe, or a send, recv or srq WQE. Default: taken from the log or the bytes.")
  Descriptor.@Nullable Kind kind;

  @Option(
      names = "--qp-type",
      paramLabel = "TYPE",
      description = "The QP type of a send WQE: rc (default), uc, ud or xrc.")
  @Nullable String qpType;

  @Option(
      names = "--opcode",
      paramLabel = "OP",
      description = "A send WQE's opcode, such as rdma_write, if the WQE does not hold it.")
  @Nullable String opcode;

  @Option(
      names = "--words",
      paramLabel = "ORDER",
      description =
          "The byte order within each word of a dump: memory (as stored), or little (as gdb and od print words on x86).")
  Decoder.@Nullable Words words;

  @Option(names = "--json", description = "Print one line of JSON for each CQE, WQE or error.")
  boolean json;

  @Override
  public Integer call() {
    QpType type =
        qpType == null ? null : ScriptValues.qpType(JsonReader.argument(qpType, "--qp-type", ""));
    Opcode verb =
        opcode == null
            ? null
            : ScriptValues.constant(
                JsonReader.argument(opcode, "--opcode", ""), "opcode", Opcode.class);
    LogDecoder decoder = new LogDecoder(family, new Decoder.Known(kind, type, verb, words));
    InputText input = InputText.read(file);
    DecodedLog log = decoder.decode(input.text(), input.source());
    log.notices().forEach(this::notice);
    if (json) {
      log.json().forEach(each -> out().print(JsonText.compact(each) + "\n"));
    } else {
      out().print(log.text());
    }
    return ExitStatus.DONE;
  }
}
