package org.hcasim.exec.ibverbs;

import org.hcasim.core.Time;
import org.hcasim.exec.call.Call;
import org.hcasim.hca.driver.Refusals;
import org.hcasim.hca.verbs.CompletionQueue;

/** The calls of cq.c and events.c. */
final class CqCalls {

  private CqCalls() {}

  static void define(VerbsCalls calls) {
    calls.define("ibv_create_comp_channel", CqCalls::createChannel);
    calls.define("ibv_get_event", CqCalls::takeEvent);
    calls.defineExplained("ibv_create_cq", CqCalls::create);
    calls.defineExplained("ibv_resize_cq", CqCalls::resize);
    calls.define("ibv_modify_cq", CqCalls::moderate);
    calls.define("ibv_req_notify_cq", CqCalls::arm);
  }

  private static long createChannel(Call call, VerbsProcess process) {
    OpenDevice device = process.get(call.get32(), OpenDevice.class);
    PendingEvents events = new PendingEvents(process.program.eventFd(call.get32()));
    return process.add(new VerbsObject.Channel(device, events));
  }

  private static long takeEvent(Call call, VerbsProcess process) {
    int handle = call.get32();
    return process.get(handle, VerbsObject.class) instanceof VerbsObject.Channel channel
        ? channel.events().take(call)
        : process.get(handle, OpenDevice.class).events.take(call);
  }

  private static long create(Call call, VerbsProcess process) {
    OpenDevice device = process.get(call.get32(), OpenDevice.class);
    long pointer = call.get64();
    int entries = call.get32();
    VerbsObject.Channel channel = process.getOptional(call.get32(), VerbsObject.Channel.class);
    if (call.get32() != 0 && !device.attributes.timestamps()) {
      throw Refusals.unsupported("this adapter puts no timestamps in its completions");
    }
    CompletionQueue queue = device.context.createCq(entries);
    Runnable take = queue::takeEvent;
    queue.onEvent(channel == null ? take : () -> channel.events().add(pointer, 0, take));
    device.cqs.put(queue.number(), pointer);
    call.put32(queue.grantedEntries());
    return process.add(new VerbsObject.Cq(device, queue, pointer, channel));
  }

  private static long resize(Call call, VerbsProcess process) {
    CompletionQueue queue = queue(call, process);
    queue.resize(call.get32());
    return queue.grantedEntries();
  }

  private static long moderate(Call call, VerbsProcess process) {
    queue(call, process).moderate(call.get32(), call.get32() * Time.US);
    return 0;
  }

  private static long arm(Call call, VerbsProcess process) {
    queue(call, process).arm(call.get32() != 0);
    return 0;
  }

  private static CompletionQueue queue(Call call, VerbsProcess process) {
    return process.get(call.get32(), VerbsObject.Cq.class).queue();
  }
}
