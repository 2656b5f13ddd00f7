package io.nltp;

import java.io.Serializable;
import java.util.List;
import java.util.Set;

/**
 * What to do with texts.
 *
 * @param tasks none for every task of the scheme; {@link Task#SEG} alone for just the words
 * @param split whether to split texts into sentences; if not, each text is one sentence
 */
public record Request(Set<Task> tasks, boolean split) implements Serializable {
  /** Copies the tasks. */
  public Request {
    tasks = Set.copyOf(tasks);
  }

  /** These tasks or, if none is named, all of the scheme's, on texts that are split into sentences. */
  public static Request of(Task... tasks) {
    return new Request(Set.copyOf(List.of(tasks)), true);
  }

  /** The same tasks, with or without sentence splitting. */
  public Request withSplit(boolean split) {
    return new Request(tasks, split);
  }

  int flags() {
    int flags = 0;
    for (Task task : tasks) {
      flags |= 1 << task.ordinal();
    }
    return tasks.isEmpty() ? Native.SCHEME_TASKS : flags;
  }
}
