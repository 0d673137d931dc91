using System.Collections;
using System.Collections.Generic;
using StandIn;

namespace UnityEngine
{
    public class YieldInstruction { }

    public sealed class WaitForEndOfFrame : YieldInstruction { }

    public sealed class WaitForSeconds : YieldInstruction
    {
        internal readonly double End;

        public WaitForSeconds(float seconds) => End = Time.timeAsDouble + seconds;
    }

    public sealed class Coroutine : YieldInstruction
    {
        private static readonly List<Coroutine> Running = new List<Coroutine>();
        private MonoBehaviour owner;
        private IEnumerator routine;
        private int resumedIn;

        internal static Coroutine Start(MonoBehaviour owner, IEnumerator routine)
        {
            var started = new Coroutine { owner = owner, routine = routine };
            Running.Add(started);
            Loop.Guard(started.Resume);
            return started;
        }

        internal void Stop() => routine = null;

        internal static void ResumeAll()
        {
            for (var index = 0; index < Running.Count; index++)
            {
                var each = Running[index];
                if (each.routine == null || each.owner == null || !each.owner.gameObject.activeInHierarchy) Running.RemoveAt(index--);
                else if (each.IsDue()) Loop.Guard(each.Resume);
            }
        }

        private bool IsDue() => routine.Current is WaitForEndOfFrame ? Loop.AtEndOfFrame : !Loop.AtEndOfFrame && resumedIn < Time.frameCount && routine.Current switch
        {
            WaitForSeconds wait => Time.timeAsDouble >= wait.End,
            AsyncOperation operation => operation.isDone,
            Coroutine other => other.routine == null,
            _ => true,
        };

        // One that throws stays ended.
        private void Resume()
        {
            var own = routine;
            (routine, resumedIn) = (null, Time.frameCount);
            if (own.MoveNext()) routine = own;
        }
    }
}
