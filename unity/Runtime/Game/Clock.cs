using System;
using System.Collections;
using UnityEngine;

namespace Scenewright
{
    /// <summary>Pauses by the time scale, so that frames and the link go on.</summary>
    internal sealed class Clock
    {
        private float? resumeScale;

        /// <summary>A game that sets its own time scale has ended our pause.</summary>
        public bool Paused
        {
            get
            {
                if (Time.timeScale != 0) resumeScale = null;
                return resumeScale != null;
            }
        }

        public float Scale => Paused ? resumeScale.Value : Time.timeScale;

        public IEnumerable Change(Map args, Func<Map> state)
        {
            var (scale, frames) = (args.Number("scale", Scale), args.Number("step"));
            if (args.Get("scale") != null && scale is < 0 or > 100) throw LinkError.Invalid("`scale` must be from 0 to 100.");
            var pause = frames > 0 || (args.Get("paused") == null ? Paused : args.Flag("paused"));
            resumeScale = null;
            Time.timeScale = (float)scale;
            try
            {
                for (var frame = 0; frame < frames; frame++) yield return null;
            }
            finally
            {
                if (pause && !Paused) (resumeScale, Time.timeScale) = (Time.timeScale, 0f);
            }
            yield return state();
        }

        public void Resume()
        {
            if (Paused) Time.timeScale = resumeScale.Value;
            resumeScale = null;
        }
    }
}
