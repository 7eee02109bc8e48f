package org.hcasim.lab.exec;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.hcasim.core.param.Input;
import org.hcasim.core.param.JsonText;
import org.hcasim.core.param.Names;
import org.hcasim.exec.process.Program;
import org.hcasim.lab.perftest.Buffers;
import org.hcasim.lab.perftest.Setup;
import org.hcasim.lab.result.Result;
import org.hcasim.lab.result.workload.ProgramResult;
import org.hcasim.lab.run.RunOptions;
import org.hcasim.lab.run.Runner;
import org.hcasim.lab.scenario.Scenario;
import org.hcasim.lab.scenario.ScenarioSource;
import org.hcasim.lab.workload.program.real.Variables;
import org.jspecify.annotations.Nullable;

/** A client, and perhaps its server, on the two hosts of a {@link Setup}. */
public final class Exec {
  public static final String WORKLOAD = "exec";

  /**
   * What to run.
   *
   * @param isServerDaemon whether the server never exits by itself
   * @param timeLimit as typed; null for a scenario's default
   * @param realTimeLimit likewise
   */
  public record Request(
      @Nullable TypedCommand server,
      TypedCommand client,
      boolean isServerDaemon,
      @Nullable String timeLimit,
      @Nullable String realTimeLimit) {}

  private final Scenario scenario;

  /** The person who typed the commands has allowed them by that. */
  public Exec(Setup setup, Request request) {
    ObjectNode workload = JsonNodeFactory.instance.objectNode();
    ArrayNode programs = workload.putArray("programs");
    if (request.server != null) {
      add(programs, "server", request.server, setup.buffers().server())
          .put("daemon", request.isServerDaemon);
    }
    add(programs, "client", request.client, setup.buffers().client());
    String path = "workloads." + WORKLOAD;
    ScenarioSource source =
        setup
            .hostsAndFabric()
            .with("name", WORKLOAD)
            .with("description", "Nearest to: hcasim exec")
            .with(path, Input.of(workload, "exec"));
    if (request.timeLimit != null) {
      source = source.with("time_limit", request.timeLimit, "--time-limit");
    }
    for (int i = 0; request.realTimeLimit != null && i < programs.size(); i++) {
      source =
          source.with(
              path + ".programs[" + i + "].real_time_limit",
              request.realTimeLimit,
              "--real-time-limit");
    }
    scenario = source.allowingPrograms(true).check();
  }

  private static ObjectNode add(
      ArrayNode programs, String host, TypedCommand command, Buffers.End buffers) {
    ObjectNode program = programs.addObject().put("on", host);
    if (buffers.memory() != null) {
      program.put("memory", Names.of(buffers.memory()));
    }
    ArrayNode words = program.putArray("command");
    command.words().forEach(word -> words.add(Variables.escape(word)));
    command
        .environment()
        .forEach(
            (name, value) -> program.withObjectProperty("env").put(name, Variables.escape(value)));
    return program;
  }

  /** The same run as a scenario file in this folder, from which its programs' paths then start. */
  public String scenarioText(Path folder) {
    JsonNode json = scenario.source().input().toJson();
    for (JsonNode program : json.path("workloads").path(WORKLOAD).path("programs")) {
      ArrayNode words = (ArrayNode) program.path("command");
      words.set(0, seenFrom(folder, words.path(0).asText()));
    }
    return JsonText.pretty(json);
  }

  private static String seenFrom(Path folder, String program) {
    if (!program.contains("/") || program.startsWith("/")) {
      return program;
    }
    String path =
        folder
            .toAbsolutePath()
            .normalize()
            .relativize(Path.of(program).toAbsolutePath().normalize())
            .toString();
    return path.contains("/") ? path : "./" + path;
  }

  /**
   * Passes the client's output on as it comes. The server's follows on {@code errors}, each line
   * after the word server.
   */
  public Result run(PrintWriter output, PrintWriter errors) {
    List<Echo> echoes = new ArrayList<>();
    Result result =
        Runner.run(
            scenario,
            RunOptions.QUIET.watchedBy(
                done -> echoes.forEach(Echo::passOn), engine -> echoes.forEach(Echo::finish)),
            (cluster, workloads) -> {
              List<Program> programs = workloads.realPrograms();
              Program client = programs.get(programs.size() - 1);
              echoes.add(new Echo(client.outputFile(), output));
              echoes.add(new Echo(client.errorFile(), errors));
            });
    List<ProgramResult> programs =
        Objects.requireNonNull(
            Objects.requireNonNull(result.fields().workloads().get(WORKLOAD)).extras().programs());
    for (ProgramResult server : programs.subList(0, programs.size() - 1)) {
      for (String file : List.of(server.stdout(), server.stderr())) {
        Objects.requireNonNull(result.printed().get(file))
            .lines()
            .forEach(line -> errors.println(("server: " + line).stripTrailing()));
      }
    }
    return result;
  }
}
