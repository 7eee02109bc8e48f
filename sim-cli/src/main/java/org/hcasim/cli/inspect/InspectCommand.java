package org.hcasim.cli.inspect;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.hcasim.cli.common.Subcommand;
import org.hcasim.core.BadInputException;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.JsonText;
import org.hcasim.hca.inspect.script.ScriptResult;
import org.hcasim.hca.inspect.script.ScriptRunner;
import org.hcasim.lab.inspect.FlagScript;
import org.hcasim.lab.inspect.ScriptText;
import org.hcasim.lab.inspect.Scripts;
import org.hcasim.lab.output.ExitStatus;
import org.hcasim.lab.paste.InputText;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "inspect",
    sortOptions = false,
    description = "Show the queue sizes that a driver grants, and the bytes that posting writes.",
    footer = {
      "%nExample:",
      "  hcasim inspect --adapter connectx-5 --max-send-wr 1000 --max-inline-data 128",
      "  hcasim inspect posts.json"
    })
public final class InspectCommand extends Subcommand {

  @Parameters(
      arity = "0..1",
      paramLabel = "SCRIPT",
      description =
          "The queues to create and the requests to post, in JSON or JSON Lines; - is standard input.")
  @Nullable Path script;

  @Option(names = "--adapter", paramLabel = "NAME", description = "A profile's name or file.")
  @Nullable String adapter;

  @Option(names = "--driver", paramLabel = "KIND", description = "user (default), kernel or udapl.")
  @Nullable String driver;

  @Option(
      names = {"--qp-type", "--type"},
      paramLabel = "TYPE",
      description = "rc (default), uc, ud, xrc, xrc_recv, smi or gsi.")
  @Nullable String type;

  @Option(
      names = "--max-send-wr",
      paramLabel = "N",
      description = "Send queue depth. Default: 128.")
  @Nullable String maxSendWr;

  @Option(
      names = "--max-recv-wr",
      paramLabel = "N",
      description = "Receive queue depth. Default: 0.")
  @Nullable String maxRecvWr;

  @Option(names = "--max-send-sge", paramLabel = "N", description = "SGEs a send. Default: 1.")
  @Nullable String maxSendSge;

  @Option(names = "--max-recv-sge", paramLabel = "N", description = "SGEs a receive. Default: 1.")
  @Nullable String maxRecvSge;

  @Option(
      names = "--max-inline-data",
      paramLabel = "SIZE",
      description = "Inline bytes a send. Default: 0.")
  @Nullable String maxInlineData;

  @Option(
      names = "--send-ops",
      paramLabel = "OP,...",
      description = "The only opcodes that will be posted, such as send,rdma_write.")
  @Nullable String sendOps;

  @Option(names = "--srq-max-wr", paramLabel = "N", description = "Attach an SRQ of this depth.")
  @Nullable String srqMaxWr;

  @Option(names = "--srq-max-sge", paramLabel = "N", description = "SGEs in the SRQ. Default: 1.")
  @Nullable String srqMaxSge;

  @Option(names = "--cqe", paramLabel = "N", description = "Also show a CQ of this many entries.")
  @Nullable String cqe;

  @Option(
      names = "--page-size",
      paramLabel = "SIZE",
      description = "The host's page size. Default: 4KiB.")
  @Nullable String pageSize;

  @Option(
      names = "--set",
      paramLabel = "PATH=VALUE",
      description = "Any other key of a script, such as device.wqe_mode=static. May be repeated.")
  Map<String, String> assignments = new LinkedHashMap<>();

  @Option(names = "--json", description = "Print one line of JSON for each script.")
  boolean json;

  @Override
  public Integer call() {
    if (script == null) {
      print(question().answer());
      return ExitStatus.DONE;
    }
    for (OptionSpec option : spec.commandLine().getParseResult().matchedOptions()) {
      if (!option.longestName().equals("--json")) {
        throw new BadInputException(
            option.longestName() + " does not go with a script; give it as a key in the script");
      }
    }
    ScriptRunner runner = Scripts.runner(script.resolveSibling(""));
    InputText input = InputText.read(script);
    List<Input> scripts = Scripts.read(input.text(), input.source());
    for (int i = 0; i < scripts.size(); i++) {
      ScriptResult result = runner.run(scripts.get(i));
      out().print(i == 0 || json ? "" : "\n");
      print(result);
    }
    return ExitStatus.DONE;
  }

  private FlagScript question() {
    if (adapter == null) {
      throw new BadInputException(
          "give a script, or --adapter NAME and the sizes to ask for; hcasim adapters lists them");
    }
    Map<String, @Nullable String> keys = new LinkedHashMap<>();
    keys.put("adapter", adapter);
    keys.put("driver", driver);
    keys.put("page_size", pageSize);
    keys.put("qp.type", type);
    keys.put("qp.max_send_wr", maxSendWr);
    keys.put("qp.max_recv_wr", maxRecvWr);
    keys.put("qp.max_send_sge", maxSendSge);
    keys.put("qp.max_recv_sge", maxRecvSge);
    keys.put("qp.max_inline_data", maxInlineData);
    keys.put("qp.send_ops", sendOps);
    keys.put("srq.max_wr", srqMaxWr);
    keys.put("srq.max_sge", srqMaxSge);
    keys.put("cq.cqe", cqe);
    assignments.forEach(
        (path, typed) -> {
          String ofFlag = keys.put(path, typed);
          if (ofFlag != null) {
            notice("--set %s=%s replaces the %s that a flag gave.".formatted(path, typed, ofFlag));
          }
        });
    FlagScript question = new FlagScript();
    keys.forEach(
        (path, typed) -> {
          if (typed != null) {
            question.set(path, typed);
          }
        });
    return question;
  }

  private void print(ScriptResult result) {
    out().print(json ? JsonText.compact(result.json()) + "\n" : ScriptText.of(result));
    out().flush();
  }
}
