using System;
using System.Collections.Generic;
using System.Linq;
using StandIn;

namespace UnityEngine
{
    /// <summary>Nobody is at the keyboard: nothing outside a game can feed the Input Manager.</summary>
    public static class Input
    {
        public static float GetAxis(string axisName) => 0;
    }

    public abstract class Collider : Component
    {
        public bool enabled { get; set; } = true;
        public bool isTrigger { get; set; }
    }

    public class SphereCollider : Collider
    {
        public float radius { get; set; } = 0.5f;

        internal static IEnumerable<SphereCollider> Active =>
            Resources.FindObjectsOfTypeAll<SphereCollider>().Where(each => each.enabled && each.gameObject.activeInHierarchy);

        internal float WorldRadius => radius * Math.Max(transform.lossyScale.x, Math.Max(transform.lossyScale.y, transform.lossyScale.z));
    }

    /// <summary>It has no gravity and bumps into nothing. It enters triggers.</summary>
    public class Rigidbody : Component
    {
        private HashSet<SphereCollider> inside = new HashSet<SphereCollider>();
        private Vector3 velocity;

        static Rigidbody() => Loop.AfterFixedUpdate += () => Array.ForEach(Resources.FindObjectsOfTypeAll<Rigidbody>(), body => body.Step());

        public Vector3 position => transform.position;
        public void MovePosition(Vector3 position) => transform.position = position;
        public void AddForce(Vector3 force) => velocity += force * Time.fixedDeltaTime;

        private void Step()
        {
            transform.position += velocity * Time.fixedDeltaTime;
            if (!TryGetComponent<SphereCollider>(out var own)) return;
            bool Overlaps(SphereCollider other) => Vector3.Distance(position, other.transform.position) < own.WorldRadius + other.WorldRadius;
            var before = inside;
            inside = new HashSet<SphereCollider>(SphereCollider.Active.Where(other => other != own && other.isTrigger && Overlaps(other)));
            foreach (var entered in inside.Except(before))
            {
                Loop.Send(entered.gameObject, "OnTriggerEnter", own);
                Loop.Send(gameObject, "OnTriggerEnter", entered);
            }
        }
    }
}

namespace UnityEngine.EventSystems
{
    public class PhysicsRaycaster : BaseRaycaster
    {
        public override Camera eventCamera => GetComponent<Camera>();

        public override void Raycast(PointerEventData eventData, List<RaycastResult> resultAppendList)
        {
            var ray = eventCamera.ScreenPointToRay(eventData.position);
            foreach (var sphere in SphereCollider.Active)
            {
                var along = Vector3.Dot(sphere.transform.position - ray.origin, ray.direction);
                if (along < 0 || Vector3.Distance(ray.GetPoint(along), sphere.transform.position) > sphere.WorldRadius) continue;
                resultAppendList.Add(new RaycastResult { gameObject = sphere.gameObject, module = this, distance = along, screenPosition = eventData.position });
            }
        }
    }
}
