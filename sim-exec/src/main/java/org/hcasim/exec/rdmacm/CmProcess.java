package org.hcasim.exec.rdmacm;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.hcasim.exec.call.BadCallException;
import org.hcasim.exec.call.Call;
import org.hcasim.exec.call.Errnos;
import org.hcasim.exec.call.ProgramProcess;
import org.hcasim.exec.rdmacm.CmMessage.Service;

/** The channels and identifiers of one process, by their handles. */
final class CmProcess {
  final ProgramProcess program;
  final ConnectionManager manager;
  private final Map<Integer, CmChannel> channels = new HashMap<>();
  private final Map<Integer, CmId> ids = new LinkedHashMap<>();

  CmProcess(ProgramProcess program, ConnectionManager manager) {
    this.program = program;
    this.manager = manager;
  }

  int createChannel(int descriptor) {
    int handle = manager.network.newHandle();
    channels.put(handle, new CmChannel(program.eventFd(descriptor)));
    return handle;
  }

  CmChannel channel(int handle) {
    CmChannel channel = channels.get(handle);
    if (channel == null) {
      throw new BadCallException("this process has no such event channel");
    }
    return channel;
  }

  /** A thread may still wait on a channel that another has destroyed. */
  int takeEvent(Call call) {
    CmChannel channel = channels.get(call.get32());
    return channel == null ? -Errnos.EBADF : channel.take(call);
  }

  /** As in Linux, the identifiers that still use it are destroyed with it. */
  void destroyChannel(int handle) {
    CmChannel channel = channel(handle);
    ids.values().stream()
        .filter(id -> id.channel.equals(channel))
        .toList()
        .forEach(this::destroyId);
    channels.remove(handle);
    channel.close();
  }

  CmId createId(CmChannel channel, Service service) {
    CmId id = new CmId(this, channel, service);
    ids.put(id.handle, id);
    return id;
  }

  CmId id(int handle) {
    CmId id = ids.get(handle);
    if (id == null) {
      throw new BadCallException("this process has no such rdma_cm_id");
    }
    return id;
  }

  /** It may have gone with its channel already. */
  void destroyId(int handle) {
    CmId id = ids.remove(handle);
    if (id != null) {
      id.destroy();
    }
  }

  void destroyId(CmId id) {
    destroyId(id.handle);
  }

  void ended() {
    List.copyOf(ids.values()).forEach(this::destroyId);
  }
}
