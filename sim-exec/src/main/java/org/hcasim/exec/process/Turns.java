package org.hcasim.exec.process;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hcasim.core.RandomStreams;
import org.hcasim.exec.call.Calls;
import org.hcasim.exec.call.Library;
import org.hcasim.exec.channel.RunFolder;
import org.hcasim.exec.channel.Switchboard;
import org.hcasim.exec.network.HostFiles;
import org.hcasim.exec.network.Network;
import org.hcasim.hca.node.Host;

/**
 * What all the real threads of a run share. They and the model take turns: only one runs at any
 * time, in an order that simulated time decides. So the run must have one partition.
 */
public final class Turns {
  /** The call that gives the number of a name. The C library knows that it is the first. */
  static final int NUMBER_OF = 0;

  final RunFolder folder;
  final Path keeperFile;
  final Switchboard switchboard;
  final Network network;
  final RandomStreams random;
  final Calls calls = new Calls();
  final Ids ids = new Ids();
  final Futexes futexes = new Futexes();
  final CurrentCall call = new CurrentCall();
  final List<RealThread> threads = new ArrayList<>();
  private final List<Library> libraries;
  private final Map<Host, HostState> hosts = new HashMap<>();
  private final List<Program> programs = new ArrayList<>();

  public Turns(
      RunFolder folder,
      Path keeperFile,
      List<Host> allHosts,
      RandomStreams random,
      List<Library> libraries)
      throws IOException {
    this.folder = folder;
    this.keeperFile = keeperFile;
    this.network = new Network(allHosts, folder.path());
    this.switchboard = new Switchboard(folder);
    this.random = random;
    this.libraries = libraries;

    calls.define("number_of", asked -> calls.numberOf(asked.getText()));
    WaitCalls.define(this);
    ProcessCalls.define(this);
    HostCalls.define(this);
    libraries.forEach(library -> library.define(calls));
  }

  /** Plans a program's start. */
  public Program add(Launch launch, ProgramOwner owner) throws IOException {
    HostState host = hosts.get(launch.host());
    if (host == null) {
      HostFiles files = new HostFiles(launch.host(), network, folder.path());
      libraries.forEach(library -> library.prepare(files));
      host = new HostState(files);
      hosts.put(launch.host(), host);
    }
    Program program = new Program(this, host, launch, owner);
    programs.add(program);
    return program;
  }

  /** Kills every process, and frees what the run holds of the real machine. */
  public void close() throws IOException {
    programs.forEach(Program::abandon);
    for (Program program : programs) {
      for (RealProcess process : program.processes) {
        process.release();
      }
    }
    switchboard.close();
  }

  /** Defines a call of the runtime's own, whose handler needs to know the thread. */
  void define(String name, RuntimeHandler handler) {
    calls.define(name, unused -> handler.handle(call.thread(), call));
  }

  /** Descriptors may join any two processes, so a change to one concerns every thread. */
  void announceIo() {
    for (int i = 0; i < threads.size(); i++) {
      threads.get(i).tell(CallWait.IO);
    }
  }

  interface RuntimeHandler {
    long handle(RealThread thread, CurrentCall call);
  }
}
