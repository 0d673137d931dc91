using UnityEngine;
using UnityEngine.EventSystems;

// A click or a tap on this object sends the ball to it.
public class Lure : MonoBehaviour, IPointerClickHandler
{
    public void OnPointerClick(PointerEventData click)
    {
        var round = GetComponentInParent<Round>();
        if (round != null) round.RollTo(transform);
    }
}
